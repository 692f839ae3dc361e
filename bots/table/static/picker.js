// Giving an order by clicking. Each choice narrows the legal orders, until one is left.

import { provinceOf } from "./map.js";
import { $, button, h } from "./dom.js";
import { addOrder } from "./builder.js";
import { act, game, legalOrders, me, myOrders, ui, update } from "./state.js";
import { nameOf, unitName } from "./words.js";

const ACTIONS = { "-": "Move", R: "Retreat", H: "Hold", S: "Support", C: "Convoy", D: "Disband" };
const KEYS = { m: "-", r: "R", h: "H", s: "S", c: "C", d: "D" };

/** The questions in the order they are asked, each with an order's answer to it, if it needs one. */
const QUESTIONS = {
  province: (order) => provinceOf(order.unit),
  action: (order) => order.action,
  target: (order) => provinceOf(order.target),
  // To support a unit into its own province is to support it in holding.
  goal: (order) => provinceOf(order.destination || order.target),
  text: (order) => order.text,
};

const unique = (items) => [...new Set(items)];

/** The orders that fit the choices made. While a deal is built, the partner's count too. */
function candidates(picked) {
  const orders = (ui.draft ? [me(), ui.partner] : [me()]).flatMap((power) =>
    legalOrders(power).map((order) => ({ ...order, power })),
  );
  const choices = Object.entries(picked);
  return orders.filter((order) =>
    choices.every(([name, choice]) => QUESTIONS[name](order) === choice),
  );
}

function nextQuestion(picked = ui.picked) {
  const orders = candidates(picked);
  for (const [name, answerOf] of Object.entries(QUESTIONS)) {
    const options = unique(orders.map(answerOf)).filter(Boolean);
    if (!(name in picked) && options.length) return { name, options, orders };
  }
  return { name: "", options: [], orders };
}

function choose(picked) {
  const { name, orders } = nextQuestion(picked);
  const [order] = orders;
  // A build is always confirmed, even where only an army can stand.
  if (orders.length !== 1 || !(name === "" || (name === "text" && order.action !== "B"))) {
    return update({ picked });
  }
  const wasByButton = $("prompt").contains(document.activeElement);
  if (ui.draft) addOrder(order);
  else act("orders", { text: order.text });
  update({ picked: {}, refused: [] });
  // The buttons have gone, so the keyboard carries on from where the order is listed.
  const listed = ui.draft ? "#builder .adders select" : `[data-place="${picked.province}"] button`;
  if (wasByButton) document.querySelector(listed)?.focus({ preventScroll: true });
}

/** Starts an order in a province, with the likeliest action already chosen. */
export function pickUnit(province) {
  const actions = candidates({ province }).map((order) => order.action);
  const action = ["-", "R", "B"].find((each) => actions.includes(each));
  if (!actions.length) update({ picked: {} });
  else choose(action ? { province, action } : { province });
}

function pickAction(action) {
  const picked = { province: ui.picked.province, action };
  if (candidates(picked).length) choose(picked);
}

export function pickProvince(province) {
  const { name, options } = nextQuestion();
  if (name !== "province" && options.includes(province)) choose({ ...ui.picked, [name]: province });
  else if (province === ui.picked.province) pickAction("H");
  else pickUnit(province);
}

export function pickByKey(key) {
  if (ui.picked.province && key in KEYS) pickAction(KEYS[key]);
}

/** The provinces to outline: the chosen ones, and those that can be chosen next. */
export function highlights() {
  const { name, options } = nextQuestion();
  const isSearched = name !== "province" || !game.board.phase.endsWith("M");
  const open = isSearched ? options.filter((option) => option in game.chart.spots) : [];
  const chosen = [ui.picked.province, ui.picked.target].filter(Boolean);
  return Object.fromEntries([
    ...open.map((p) => [p, "#f0a500"]),
    ...chosen.map((p) => [p, "#1f5f8b"]),
  ]);
}

function wording({ name, orders: [order] }) {
  if (order.action === "B") return `Build in ${nameOf(ui.picked.province)}`;
  const helps = `${unitName(order.unit)} ${order.action === "S" ? "supports" : "convoys"}`;
  if (name === "target") return `${helps} which unit?`;
  if (order.target) return `${helps} ${nameOf(order.target)} to where?`;
  return unitName(order.unit) + (name === "text" ? ": which way?" : "");
}

function label({ name, orders }, option) {
  if (name !== "text") return option === ui.picked.target ? "To hold" : nameOf(option);
  const { action, unit, destination, via } = orders.find((order) => order.text === option);
  if (action === "B") return unitName(unit);
  return destination.includes("/") ? nameOf(destination) : via ? "By convoy" : "By land";
}

/** The choices as buttons, so that an order needs neither a mouse nor a steady finger. */
export function pickerRows() {
  const question = nextQuestion();
  const { province, action } = ui.picked;
  if (!question.orders.length) return [];
  const offered = candidates({ province }).map((order) => order.action);
  const actions = Object.entries(ACTIONS)
    .filter(([each]) => offered.includes(each))
    .map(([each, name]) =>
      button(name, () => pickAction(each), { "aria-pressed": each === action }),
    );
  const answers = (question.name === "action" ? [] : question.options).map((option) =>
    button(label(question, option), () => choose({ ...ui.picked, [question.name]: option }), {
      is: { choice: true },
      "data-choice": `${JSON.stringify(ui.picked)} ${option}`,
    }),
  );
  const hasOrder = !ui.draft && myOrders().some((order) => provinceOf(order.unit) === province);
  const clear = () => {
    act("orders", { cancel: [province] });
    update({ picked: {} });
  };
  return [
    h(
      "div.row",
      actions,
      hasOrder && button("Clear", clear),
      button("✕", () => update({ picked: {} }), { "aria-label": "Cancel" }),
    ),
    h("div.row", h("strong", wording(question)), answers),
  ];
}
