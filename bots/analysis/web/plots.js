// Small SVG plots.

import { html, svg } from "dom";

const WIDTH = 640;
const MARGIN = { left: 56, right: 28, top: 12, bottom: 42 };

/** An axis over `values`, widened to round numbers. */
function axis({ values, ticks, least = 0 }, from, to) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  const lacking = (least || Number(high === low)) - (high - low);
  if (lacking > 0) [low, high] = [low && low - lacking / 2, high + lacking / (low ? 2 : 1)];
  if (!ticks) {
    const unit = 10 ** Math.floor(Math.log10((high - low) / 6));
    const step = unit * [1, 2, 5, 10].find((factor) => (high - low) / (unit * factor) <= 6.5);
    const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
    const marks = Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
    ticks = marks.map((mark) => [mark, (mark + 0).toLocaleString("en").replace("-", "−")]);
    [low, high] = [marks[0], marks.at(-1)];
  }
  return { ticks, at: (value) => from + ((value - low) / (high - low)) * (to - from) };
}

/**
 * Axes `x` and `y` each have a `label` and the `values` to make room for; and may have their own
 * `ticks`, or a `least` extent. `draw` is given a function from a point to its place.
 */
export function plot(description, x, y, height, draw) {
  const [right, bottom] = [WIDTH - MARGIN.right, height - MARGIN.bottom];
  const [across, up] = [axis(x, MARGIN.left, right), axis(y, bottom, MARGIN.top)];
  const rule = (value, ends) =>
    svg("path", { class: value === 0 ? "zero" : "rule", d: `M${ends}` });
  const text = (words, x, y, anchor, transform) =>
    svg("text", { x, y, "text-anchor": anchor, transform }, words);
  const area = { x: MARGIN.left - 8, y: 0, width: WIDTH - MARGIN.left + 8, height: bottom + 8 };
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": description },
    up.ticks.map(([value, words]) => [
      rule(value, `${MARGIN.left} ${up.at(value)} H${right}`),
      text(words, MARGIN.left - 8, up.at(value) + 4, "end"),
    ]),
    across.ticks.map(([value, words]) => [
      rule(value, `${across.at(value)} ${MARGIN.top} V${bottom}`),
      text(words, across.at(value), bottom + 17, "middle"),
    ]),
    text(x.label ?? "", (MARGIN.left + right) / 2, height - 5, "middle"),
    text(y.label, -(MARGIN.top + bottom) / 2, 12, "middle", "rotate(-90)"),
    // A nested picture clips what runs off the axes.
    svg(
      "svg",
      { ...area, viewBox: Object.values(area).join(" ") },
      draw(([first, second]) => [across.at(first), up.at(second)]),
    ),
  );
}

export const line = (places, stroke, more = {}) =>
  svg("polyline", {
    points: places.join(" "),
    fill: "none",
    stroke,
    "stroke-width": 2,
    "stroke-linejoin": "round",
    ...more,
  });

export const dot = ([cx, cy], r, fill, stroke, title) =>
  svg("circle", { cx, cy, r, fill, stroke, "stroke-width": 2 }, title && svg("title", {}, title));

export const legend = (keys) =>
  html(
    "div",
    { class: "legend" },
    keys.map(({ name, colour }) =>
      html("span", { class: "key", style: `--colour: ${colour}` }, name),
    ),
  );

/** Each series has a `name`, a `colour` and `points`. */
export function lines(description, series, x, y, height = 300) {
  const values = (index, given = []) => [
    ...given,
    ...series.flatMap((s) => s.points.map((p) => p[index])),
  ];
  const draw = (place) =>
    series.map(({ points, colour, name }) =>
      svg(
        "g",
        {},
        svg("title", {}, name),
        line(points.map(place), colour),
        points.slice(-1).map((last) => dot(place(last), 2, colour, colour)),
      ),
    );
  return [
    plot(
      description,
      { ...x, values: values(0, x.values) },
      { ...y, values: values(1, y.values) },
      height,
      draw,
    ),
    series.length > 1 && legend(series),
  ];
}
