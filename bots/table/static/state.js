// All that the seat's page knows. The panels read it, and change it only through `update`.

import { request } from "./api.js";
import { parseOrder } from "./map.js";

export const token = location.hash.slice(1).trim();

/** What the server has said (see views.py), and the map's chart. */
export const game = {
  chart: null,
  setup: null,
  board: null,
  standing: null,
  own: null,
  history: [],
  entries: [],
  /** Seconds by which the server's clock is ahead of this one. */
  skew: 0,
};

/** What the person is doing. */
export const ui = {
  tab: "orders",
  partner: null,
  /** The index in the history of the phase on show, or null for the present. */
  past: null,
  /** The choices made so far towards an order. */
  picked: {},
  /** The deal being built: its terms, the zone taking clicks, and the proposal that it counters. */
  draft: null,
  /** Deals that the last words to another person could mean. */
  suggestions: [],
  /** The deal that the pointer or the focus is on. */
  pointed: null,
  /** Why typed orders were not taken. */
  refused: [],
  /** The warning that the person has had on pressing Ready. */
  cautioned: null,
};

let redraw = () => {};
export const onUpdate = (listener) => (redraw = listener);

export function update(changes = {}) {
  Object.assign(ui, changes);
  redraw();
}

let queue = Promise.resolve();

/** Sends an action for the phase on the board. Actions reach the server in the order they were made. */
export function act(name, body) {
  const options = { token, body: { phase: game.board.phase, ...body } };
  return (queue = queue.then(() => request(`seat/${name}`, options)));
}

export const me = () => game.setup.power;
export const powers = () => Object.keys(game.setup.seats);
export const others = () => powers().filter((power) => power !== me());
export const isPerson = (power) => game.setup.seats[power].player === "person";
export const isReady = (power) => game.standing.ready.includes(power);
export const canBargain = () => game.board.phase.endsWith("M") && !game.board.ending;
export const legalOrders = (power) => (game.board.legal[power] ?? []).map(parseOrder);
export const myOrders = () => game.own.orders.map(parseOrder);

export function isAlive(power) {
  const { units, centers } = game.board.state;
  return units[power].length + centers[power].length > 0;
}

/** How many orders the phase asks of the person. */
export function ordersOwed() {
  const { phase, state } = game.board;
  if (phase.endsWith("A")) return Math.abs(state.builds[me()].count);
  return new Set(legalOrders(me()).map((order) => order.unit)).size;
}

/** Each way in which the person's orders would break a deal. */
export const breaches = () =>
  game.own.deals.flatMap((deal) =>
    deal.breaches.map(([text, isPromised]) => ({ deal, order: parseOrder(text), isPromised })),
  );
