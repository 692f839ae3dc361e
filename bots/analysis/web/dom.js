// Building blocks. Strings only ever become text nodes, so markup in press stays text.

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Attributes and children that are false or missing are left out. */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(isPresent));
  return element;
}

const isPresent = (value) => value !== false && value != null;

/** The page's data comes in gzipped parts, so that only the game on show is unpacked. */
export async function unpack(index) {
  const text = document.querySelectorAll('script[type="application/gzip"]')[index].textContent;
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

export const card = (title, ...content) =>
  html("section", { class: "card" }, title && html("h2", {}, title), content);
export const aside = (...content) => html("p", { class: "aside" }, content);
export const tag = (text, tone = "") => html("span", { class: `tag ${tone}` }, text);
export const entries = (items) => html("ol", { class: "entries" }, items);
export const meter = (part) => html("span", { class: "meter", style: `--part: ${100 * part}%` });

export const orders = (texts, isChanged = () => false) =>
  html(
    "div",
    { class: "orders" },
    texts.map((text) => html("span", { class: isChanged(text) && "changed" }, text)),
  );

/** A column is a heading; one that starts with `<` is set flush left. */
export function table(columns, rows, { current, style } = {}) {
  const alignment = (column) => columns[column].startsWith?.("<") && "text";
  const cell = (value, column) =>
    html(column ? "td" : "th", { class: alignment(column), scope: !column && "row" }, value);
  const heading = (text, column) =>
    html(
      "th",
      { class: alignment(column), scope: "col" },
      alignment(column) ? text.slice(1) : text,
    );
  return html(
    "div",
    { class: "wide" },
    html(
      "table",
      { class: style },
      html("thead", {}, html("tr", {}, columns.map(heading))),
      html(
        "tbody",
        {},
        rows.map((row, index) =>
          html("tr", { class: index === current && "current" }, row.map(cell)),
        ),
      ),
    ),
  );
}

/** How a map's powers are named and coloured. Press may come from others, such as `GLOBAL`. */
export function cast({ names, colours }) {
  const known = (power) => Object.hasOwn(colours, power);
  const name = (power) => (known(power) ? names[power] : power);
  const colour = (power) => (known(power) ? colours[power] : "#9aa3b2");
  const badge = (power, text = name(power)) =>
    html("span", { class: "power", style: `--colour: ${colour(power)}` }, text);
  const badges = (powers) => powers.flatMap((power) => [badge(power), " "]);
  const marks = (terms) =>
    terms.map(({ power, order, wanted }) => ({ order, colour: colour(power), crossed: !wanted }));
  return { powers: Object.keys(colours), name, colour, badge, badges, marks };
}

const orDash = (format) => (value) => (value == null ? "–" : format(value));
export const fixed = orDash((value) => value.toFixed(2));
export const percent = orDash((value) => `${Math.round(100 * value)}%`);
export const signed = orDash((value) => {
  const size = Math.abs(value).toFixed(2);
  return Number(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
});
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const mean = (values) =>
  values.length ? values.reduce((sum, value) => sum + value, 0) / values.length : null;
