// Building a deal by clicking. Its terms are those of terms.py.

import { parseOrder, provinceOf } from "./map.js";
import { $, button, h, select } from "./dom.js";
import { pickUnit } from "./picker.js";
import { act, game, isAlive, me, others, ui, update } from "./state.js";
import { nameOf, orderName, seasonOf, unitName, yearOf } from "./words.js";

export function startDraft(terms = [], insteadOf = "") {
  const draft = { terms: structuredClone(terms), insteadOf, zone: null };
  update({ draft, past: null, picked: {}, pointed: null, suggestions: [] });
  $("builder").querySelector("select, button").focus();
}

/** It takes the place of any other order that the deal asks of the same unit. */
export function addOrder({ text, unit, power }) {
  const kept = ui.draft.terms.filter(
    (term) => term.kind !== "order" || parseOrder(term.order).unit !== unit,
  );
  ui.draft.terms = [...kept, { kind: "order", powers: [power], order: text }];
}

export function toggleProvince(zone, province) {
  const { names } = zone;
  zone.names = names.includes(province)
    ? names.filter((name) => name !== province)
    : [...names, province];
  update();
}

const both = () => [me(), ui.partner].sort();
const enemies = () => others().filter((power) => power !== ui.partner && isAlive(power));

// An unchanged row outlives the redraw, so its controls find their term by its place.
function change(index, changes) {
  Object.assign(ui.draft.terms[index], changes);
  update();
}

function add(kind, names = []) {
  const term = { kind, powers: both(), names, until: null };
  ui.draft.terms.push(term);
  ui.draft.zone = kind === "zone" ? term : null;
  update({ picked: {} });
}

function remove(index) {
  const [term] = ui.draft.terms.splice(index, 1);
  if (term === ui.draft.zone) ui.draft.zone = null;
  update();
}

function lasting({ kind, until }, index) {
  const year = String(yearOf(game.board.phase)).padStart(4, "0");
  const next = String(Number(year) + 1).padStart(4, "0");
  const ends = [...new Set([`F${year}M`, `F${next}M`, until ?? `F${next}M`])];
  const choices = [
    ["", kind === "zone" ? "this turn" : "until notice"],
    ...ends.map((end) => [end, `through ${seasonOf(end)}`]),
  ];
  return select("How long", choices, until ?? "", (end) => change(index, { until: end || null }));
}

function zoneParts(term, index) {
  const who = [
    [both().join(), "We both keep"],
    [ui.partner, `${nameOf(ui.partner)} keeps`],
    [me(), "I keep"],
  ];
  const toggle = (province) => toggleProvince(ui.draft.terms[index], province);
  const provinces = Object.keys(game.chart.names)
    .filter(
      (code) => code in game.chart.spots && code === provinceOf(code) && !term.names.includes(code),
    )
    .map((code) => [code, nameOf(code)])
    .sort((a, b) => a[1].localeCompare(b[1]));
  return [
    select("Who keeps out", who, [...term.powers].sort().join(), (value) =>
      change(index, { powers: value.split(",") }),
    ),
    "out of",
    term.names.map((code) => button(`${nameOf(code)} ✕`, () => toggle(code))),
    select("Add a province", [["", "+ Province"], ...provinces], "", toggle),
    lasting(term, index),
  ];
}

function termParts(term, index) {
  if (term.kind === "zone") return zoneParts(term, index);
  if (term.kind === "peace") return ["Peace", lasting(term, index)];
  if (term.kind === "alliance") {
    const choices = new Map(
      [term.names, ...enemies().map((power) => [power])].map((names) => [
        names.join(),
        names.map(nameOf).join(", "),
      ]),
    );
    const against = select("Against", [...choices], term.names.join(), (value) =>
      change(index, { names: value.split(",") }),
    );
    return ["Alliance against", against, lasting(term, index)];
  }
  const who = term.powers[0] === me() ? "I" : nameOf(term.powers[0]);
  const choices = [
    ["order", `${who} will order`],
    ["ban", `${who} will not order`],
  ];
  return [
    select("Promise", choices, term.kind, (kind) => change(index, { kind })),
    orderName(parseOrder(term.order)),
  ];
}

function unitChooser() {
  const units = [me(), ui.partner].flatMap((power) =>
    game.board.state.units[power].map((unit) => [
      provinceOf(unit),
      `${nameOf(power)}: ${unitName(unit)}`,
    ]),
  );
  const chooser = select("Add an order", [["", "+ Order"], ...units], "", (province) => {
    chooser.value = "";
    ui.draft.zone = null;
    pickUnit(province);
    $("prompt").querySelector(".choice, button")?.focus();
  });
  return chooser;
}

async function send() {
  const { terms, insteadOf } = ui.draft;
  if (await act("offer", { to: ui.partner, terms, instead_of: insteadOf }))
    update({ draft: null, picked: {} });
}

export function builderCard() {
  const { terms, insteadOf, zone } = ui.draft;
  const has = (kind) => terms.some((term) => term.kind === kind);
  const isWhole =
    terms.length > 0 && terms.every((term) => term.kind !== "zone" || term.names.length);
  const closeZone = () => update({ draft: { ...ui.draft, zone: null } });
  return h(
    "div.card",
    h("h3", `${insteadOf ? "Counter-offer" : "Offer"} to ${nameOf(ui.partner)}`),
    terms.map((term, index) =>
      h(
        "div.row.term",
        h("div.row.grow", termParts(term, index)),
        button("✕", () => remove(index), { is: { plain: true }, "aria-label": "Remove this term" }),
      ),
    ),
    h(
      "div.row.adders",
      unitChooser(),
      zone
        ? button("Zone done", closeZone, { "aria-pressed": true })
        : button("+ DMZ", () => add("zone")),
      !has("peace") && !has("alliance") && button("+ Peace", () => add("peace")),
      !has("alliance") &&
        enemies().length > 0 &&
        button("+ Alliance", () => add("alliance", enemies().slice(0, 1))),
    ),
    h(
      "div.row",
      button("Propose", send, { is: { primary: true }, disabled: !isWhole }),
      button("Cancel", () => update({ draft: null, picked: {} })),
    ),
  );
}
