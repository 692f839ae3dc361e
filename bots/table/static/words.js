// Places, phases and orders as a player would say them.

import { h } from "./dom.js";
import { game } from "./state.js";

const SEASONS = { S: "Spring", F: "Fall", W: "Winter" };
const STAGES = { M: "moves", R: "retreats", A: "builds" };
const conjunction = new Intl.ListFormat("en-GB");

/** Of a power, a place, or the place of a unit. */
export const nameOf = (code) => game.chart.names[code.split(" ").at(-1)] ?? code;
export const listed = (codes) => conjunction.format(codes.map(nameOf));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const yearOf = (phase) => Number(phase.slice(1, 5));
export const seasonOf = (phase) => `${SEASONS[phase[0]]} ${yearOf(phase)}`;
export const stageOf = (phase) => STAGES[phase[5]];
export const phaseName = (phase) => seasonOf(phase) + (phase[5] === "R" ? " retreats" : "");

export const unitName = (unit) => `${unit[0] === "A" ? "Army" : "Fleet"} ${nameOf(unit)}`;

export function orderName({ unit, action, target, destination, via }) {
  const to = destination && ` → ${nameOf(destination)}`;
  const doing = {
    H: " holds",
    "-": to + (via ? " by convoy" : ""),
    R: ` retreats${to}`,
    S: ` supports ${nameOf(target)}${to}`,
    C: ` convoys ${nameOf(target)}${to}`,
    D: " disbands",
    B: " is built",
  };
  return unitName(unit) + doing[action];
}

export const powerTag = (power) =>
  h("span.power", { colour: game.chart.colours[power] }, nameOf(power));

export function duration(seconds) {
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(
    Math.floor,
  );
  if (days) return `${days} d ${hours} h`;
  if (hours) return `${hours} h ${minutes} min`;
  return `${minutes}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
