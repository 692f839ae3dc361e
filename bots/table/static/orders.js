// The Orders panel: the person's orders, or a past phase's results.

import { parseOrder, provinceOf } from "./map.js";
import { verdictCards } from "./deals.js";
import { $, button, capitalised, fill, h, onSend } from "./dom.js";
import { status } from "./header.js";
import { pickUnit } from "./picker.js";
import { endingCard } from "./powers.js";
import {
  act,
  breaches,
  game,
  isReady,
  legalOrders,
  me,
  myOrders,
  ordersOwed,
  others,
  ui,
  update,
} from "./state.js";
import { counted, listed, nameOf, orderName, powerTag, unitName } from "./words.js";

const REMARKS = { bounce: "bounced", void: "no effect", disband: "disbanded" };

export function setUpOrders() {
  onSend($("order-text"), async (text) => {
    const answer = await act("orders", { text });
    if (!answer) return text;
    update({ refused: Object.values(answer.refused), picked: {} });
    return Object.keys(answer.refused).join("\n");
  });
}

/** Why a support or a convoy of the person's own unit will come to nothing, if it will. */
function mismatch({ target, destination }) {
  if (!game.board.state.units[me()].includes(target)) return "";
  const actual = myOrders().find((order) => order.unit === target);
  const goal = actual?.action === "-" ? provinceOf(actual.destination) : "";
  if (goal === destination) return "";
  return `${unitName(target)} ${destination ? `is not ordered to ${nameOf(destination)}` : "is moving"}.`;
}

function flag({ deal, order, isPromised }) {
  const partners = listed(deal.partners);
  if (!isPromised) return h("p.bad", `This breaks your deal with ${partners}: ${deal.text}`);
  const keep = button("Keep my word", () => act("orders", { text: order.text }));
  return h("p.bad.row", `You promised ${partners}: ${orderName(order)}.`, keep);
}

function orderCard(province, unit) {
  const order = myOrders().find((each) => provinceOf(each.unit) === province);
  const flags = breaches().filter((breach) => provinceOf(breach.order.unit) === province);
  const start = () => {
    ui.draft = null;
    pickUnit(province);
    $("prompt").querySelector(".choice, button")?.focus();
  };
  const blank = game.board.phase.endsWith("A") ? nameOf(province) : unitName(unit);
  const text = order ? orderName(order) : [blank, h("span.quiet", " · no order")];
  const clear = () => act("orders", { cancel: [province] });
  const warning = order && mismatch(order);
  return h(
    "div.card.order",
    { is: { "is-flagged": flags.length }, "data-place": province },
    h(
      "div.row",
      button(text, start, { is: { plain: true, grow: true } }),
      order &&
        button("✕", clear, { is: { plain: true }, "aria-label": `Clear ${orderName(order)}` }),
    ),
    warning && h("p.quiet", warning),
    flags.map(flag),
  );
}

function presentCards() {
  if (game.board.ending) return [endingCard()];
  const units = new Map(legalOrders(me()).map(({ unit }) => [provinceOf(unit), unit]));
  const kind = legalOrders(me())[0]?.action === "B" ? "build" : "disband";
  const isWaiting = isReady(me()) || !game.standing.has_started;
  return [
    isWaiting && h("p.quiet", status()),
    game.board.phase.endsWith("A") && units.size > 0 && h("h3", counted(ordersOwed(), kind)),
    ui.refused.map((reason) => h("p.bad", { role: "alert" }, capitalised(reason))),
    [...units].map(([province, unit]) => orderCard(province, unit)),
  ];
}

function resultCard({ name, state, orders, results }, power) {
  const given = (orders[power] ?? []).filter((text) => text !== "WAIVE").map(parseOrder);
  const remarksOn = (unit) => (results[unit] ?? []).filter(Boolean);
  // A unit with no order holds. In other phases it matters only if it was disbanded.
  const action = name.endsWith("M") ? "H" : "D";
  const idle = state.units[power]
    .filter((unit) => !name.endsWith("R") || unit[0] === "*")
    .map((unit) => unit.replace("*", ""))
    .filter((unit) => given.every((order) => order.unit !== unit))
    .filter((unit) => action === "H" || remarksOn(unit).includes("disband"))
    .map((unit) => parseOrder(`${unit} ${action}`));
  const lines = [...given, ...idle].map((order) => {
    const remarks =
      order.action === "D" ? [] : remarksOn(order.unit).map((each) => REMARKS[each] ?? each);
    return h(
      "li",
      orderName(order),
      remarks.length > 0 && h("strong.bad", ` ${remarks.join(", ")}`),
    );
  });
  return lines.length > 0 && h("div.card.results", h("h3", powerTag(power)), h("ul", lines));
}

function pastCards(played) {
  const cards = [me(), ...others()].map((power) => resultCard(played, power)).filter(Boolean);
  return [verdictCards(played.name), cards.length ? cards : h("p.quiet", "Nobody gave an order.")];
}

export function renderOrders() {
  $("order-form").hidden = ui.past !== null || !ordersOwed() || Boolean(game.board.ending);
  const example = legalOrders(me()).find((order) => order.action !== "H" && order.action !== "D");
  $("order-text").placeholder = `Or type: ${example?.text.toLowerCase() ?? "orders"}`;
  fill($("orders"), ui.past === null ? presentCards() : pastCards(game.history[ui.past]));
}
