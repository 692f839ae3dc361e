// The bar at the top: the phase, stepping through history, the clock and Ready.

import { $, button, fill, h, toast } from "./dom.js";
import {
  act,
  breaches,
  game,
  isPerson,
  isReady,
  me,
  myOrders,
  ordersOwed,
  powers,
  ui,
  update,
} from "./state.js";
import { counted, duration, listed, powerTag, seasonOf, stageOf } from "./words.js";

const HURRY_SECONDS = 30;

export function step(by) {
  const index = Math.max(0, (ui.past ?? game.history.length) + by);
  update({ past: index < game.history.length ? index : null, picked: {} });
}

export function status() {
  const { has_started, absent } = game.standing;
  if (game.board.ending) return "";
  if (!has_started)
    return `The clock starts when ${listed(absent)} ${absent.length > 1 ? "arrive" : "arrives"}.`;
  if (!isReady(me())) {
    const left = ordersOwed() - myOrders().length;
    return left ? `${counted(left, "order")} to give` : "";
  }
  const awaited = powers().filter((power) => isPerson(power) && !isReady(power));
  return awaited.length ? `Waiting for ${listed(awaited)}` : "The bots are finishing…";
}

function clock() {
  const { deadline } = game.standing;
  if (!deadline) return null;
  const left = Math.max(0, deadline - Date.now() / 1000 - game.skew);
  return h(
    "span",
    { id: "clock", role: "timer", is: { bad: left < HURRY_SECONDS } },
    duration(left),
  );
}

/** What the person may have overlooked. Against bots alone, Ready cannot be taken back. */
function caution() {
  const left = ordersOwed() - myOrders().length;
  const cautions = [
    left > 0 && `You have ${counted(left, "order")} still to give.`,
    breaches().length > 0 && "Your orders break a deal.",
  ];
  return cautions.filter(Boolean).join(" ");
}

function toggleReady(event) {
  if (event.detail > 1) return; // The second half of a double click on Continue.
  const on = !isReady(me());
  if (on && caution() && ui.cautioned !== caution()) {
    toast(`${caution()} Press Confirm to go on anyway.`);
    update({ cautioned: caution() });
  } else {
    toast("");
    act("ready", { on });
  }
}

function mainButton() {
  if (ui.past !== null)
    return button("Continue", () => update({ past: null }), { is: { primary: true } });
  if (!ordersOwed() || game.board.ending) return null;
  const label = isReady(me()) ? "Not ready" : ui.cautioned === caution() ? "Confirm" : "Ready";
  return button(label, toggleReady, { is: { primary: !isReady(me()) } });
}

export function renderHeader() {
  const phase = ui.past === null ? game.board.phase : game.history[ui.past].name;
  const isEnd = ui.past === null && game.board.ending;
  const stepper = (label, by, name, disabled) =>
    button(label, () => step(by), { is: { plain: true }, "aria-label": name, disabled });
  fill(
    $("header"),
    h("div", { id: "identity" }, h("h1", powerTag(me())), clock()),
    h(
      "nav",
      { "aria-label": "History" },
      stepper("‹", -1, "Earlier phase", (ui.past ?? game.history.length) === 0),
      h(
        "h2",
        { id: "phase" },
        isEnd
          ? "Game over"
          : [
              seasonOf(phase),
              " ",
              h("span", ui.past === null ? stageOf(phase) : `${stageOf(phase)}: results`),
            ],
      ),
      stepper("›", 1, "Later phase", ui.past === null),
    ),
    h("span.grow.quiet", { id: "status" }, ui.past === null && status()),
    mainButton(),
  );
}
