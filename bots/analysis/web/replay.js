// One phase: its map, deals, press and orders, and what an agent was thinking.

import { aside, card, entries, html, tag } from "dom";
import { GameMap } from "map";
import { message } from "press";
import { chip, chooser, go } from "route";
import { thinking } from "thinking";

export function replay(game, cast, { phase: name, power: chosen, marked = "" }) {
  const index = Math.max(
    0,
    game.phases.findIndex((phase) => phase.name === name),
  );
  const [phase, power] = [game.phases[index], cast.powers.includes(chosen) ? chosen : ""];
  const concerns = (powers) => !power || powers.includes(power);
  const picture = game.chart.svg ? drawing(game.chart, phase, cast) : null;
  const marks = marked.split(",").map(Number);
  const deals = phase.deals
    .filter((each) => concerns(each.parties))
    .map((each) => deal(each, phase, cast));
  const press = phase.press.flatMap((each, place) => {
    const preview = picture && each.terms?.length ? picture.previewing(each.terms) : {};
    const attributes = marks.includes(place + 1) ? { ...preview, class: "marked" } : preview;
    return concerns([each.from, ...each.to]) ? [message(each, place + 1, cast, attributes)] : [];
  });
  const chat = phase.chat
    .filter((each) => concerns([each.from, ...each.to]))
    .map((each) => message(each, null, cast));
  const given = cast.powers.filter((each) => concerns([each]) && phase.orders[each]?.length);
  const parts = Object.entries({
    Deals: deals,
    Press: press,
    "Words at the table": chat,
    Orders: given.map((each) => ordersOf(each, phase, cast)),
  })
    .filter(([, items]) => items.length)
    .map(([title, items]) => [html("h3", {}, title), entries(items)]);
  const thought = phase.thoughts[power];
  return [
    html(
      "div",
      { class: "bar" },
      stepper(game.phases, index),
      html("span", { class: "gap aside" }, hint(phase, power, cast)),
      chip({ power: "" }, !power, "All"),
      cast.powers.map((each) => chip({ power: each }, each === power, cast.badge(each))),
    ),
    html(
      "div",
      { class: "split" },
      picture?.element ?? position(phase, cast),
      html(
        "section",
        { class: "card scroll" },
        parts.length ? parts : aside("Nothing was said or ordered."),
      ),
    ),
    thought && thinking(thought, phase, power, cast),
  ];
}

function stepper(phases, index) {
  const step = (id, by, label) => {
    const target = phases[index + by];
    const click = () => go({ phase: target.name });
    return html("button", { id, click, disabled: !target, "aria-label": `The ${id} phase` }, label);
  };
  const options = phases.map(({ name }) => [name, name]);
  return [
    step("previous", -1, "‹"),
    chooser("Phase", options, phases[index].name, (phase) => go({ phase })),
    step("next", 1, "›"),
  ];
}

function hint(phase, power, cast) {
  if (!phase.thoughts[power]) {
    return (
      !power && Object.keys(phase.thoughts).length > 0 && "Choose a power to see what it thought."
    );
  }
  const click = () => document.getElementById("thinking").scrollIntoView({ behavior: "smooth" });
  return html("button", { click }, `What ${cast.name(power)} thought ↓`);
}

function drawing(chart, { state, legal, results }, cast) {
  const element = html("section", { class: "card map" });
  const map = new GameMap(element, chart);
  const restore = () => (map.show({ state, orders: legal, results }), map.sketch([]));
  restore();
  /** The attributes of an entry that shows its terms on the map while it is pointed at. */
  const previewing = (terms) => {
    const preview = () => (map.show({ state }), map.sketch(cast.marks(terms)));
    return {
      class: "drawable",
      tabindex: 0,
      mouseenter: preview,
      focus: preview,
      mouseleave: restore,
      blur: restore,
    };
  };
  return { element, previewing };
}

function position({ state }, cast) {
  return card(
    "Position",
    aside("This map has no picture."),
    entries(
      cast.powers.map((power) =>
        html(
          "li",
          {},
          cast.badge(power),
          html("p", {}, `Units: ${state.units[power]?.join(", ") || "none"}`),
          html("p", {}, `Centres: ${state.centers[power]?.join(", ") || "none"}`),
        ),
      ),
    ),
  );
}

function deal({ parties, signed, english, text, verdicts }, phase, cast) {
  const judged = Object.entries(verdicts);
  const breaches = judged.filter(([, own]) => own.length);
  return html(
    "li",
    {},
    html(
      "div",
      { class: "heading" },
      cast.badges(parties),
      breaches.length
        ? tag("broken", "bad")
        : judged.length
          ? tag("kept", "good")
          : tag("in force"),
      signed !== phase.name && html("span", { class: "aside" }, `since ${signed}`),
    ),
    html("p", { title: text }, english),
    breaches.map(([power, own]) =>
      html("p", { class: "bad" }, `${cast.name(power)} ${own.join(", and ")}.`),
    ),
  );
}

function ordersOf(power, { orders, results }, cast) {
  const order = (text) => {
    const remarks = (results[text.split(" ", 2).join(" ")] ?? []).filter(Boolean);
    return html(
      "span",
      {},
      text,
      remarks.length > 0 && html("i", { class: "bad" }, ` (${remarks.join(", ")})`),
    );
  };
  return html(
    "li",
    {},
    html("div", { class: "heading" }, cast.badge(power)),
    html("div", { class: "orders" }, orders[power].map(order)),
  );
}
