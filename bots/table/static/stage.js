// The map, and the line of choices under it.

import { GameMap, parseOrder, provinceOf } from "./map.js";
import { toggleProvince } from "./builder.js";
import { $, button, fill, h } from "./dom.js";
import { highlights, pickerRows, pickProvince } from "./picker.js";
import {
  breaches,
  game,
  isAlive,
  legalOrders,
  me,
  myOrders,
  ordersOwed,
  ui,
  update,
} from "./state.js";
import { counted, nameOf, phaseName } from "./words.js";
import { Zoom } from "./zoom.js";

const OFFER = "#c2188b";
const SIGNED = "#1d7037";
/** Pixels of a unit's width, below which a finger cannot hit it. */
const FINGER = 17;

let map;
let zoom;
const drawn = {};

export function setUpStage() {
  map = new GameMap($("map"), game.chart);
  map.svg.setAttribute("role", "img");
  map.svg.setAttribute("aria-label", "The board. The Orders panel offers the same choices.");
  zoom = new Zoom(map.svg, (element) =>
    click(element.closest("[data-province]")?.dataset.province),
  );
  $("zoom-in").onclick = () => zoom.by(1.5);
  $("zoom-out").onclick = () => zoom.by(1 / 1.5);
  const pixels = game.chart.unit_size * map.svg.getScreenCTM().a;
  if (pixels < FINGER * 0.8) zoom.show(spotsOf(game.board.state.units[me()]), FINGER / pixels);
}

const spotsOf = (places) =>
  places.filter(Boolean).map((place) => game.chart.spots[provinceOf(place)]);

function click(province) {
  if (ui.past !== null) update({ past: null });
  else if (!province) update({ picked: {} });
  else if (ui.draft?.zone) toggleProvince(ui.draft.zone, province);
  else pickProvince(province);
}

const marksOf = ({ terms }, colour) =>
  terms.flatMap(({ kind, order, names }) => {
    if (kind === "zone") return names.map((zone) => ({ zone, colour }));
    return order ? [{ order, colour, crossed: kind === "ban" }] : [];
  });

/** The deal that the person is looking at, if there is one. */
function dealInView() {
  const { proposals, deals, guesses } = game.own;
  const pointed = [...proposals, ...deals].find((deal) => deal.key === ui.pointed);
  if (ui.draft || pointed || ui.tab !== "talk") return ui.draft ?? pointed;
  const open = proposals.filter((proposal) => proposal.partners.includes(ui.partner));
  return guesses[ui.partner]?.[0] ?? ui.suggestions[0] ?? open.at(-1);
}

function marks() {
  const { deals } = game.own;
  const inView = dealInView();
  if (inView) return marksOf(inView, deals.includes(inView) ? SIGNED : OFFER);
  const standing = deals.flatMap((deal) => marksOf(deal, SIGNED));
  // Beside the person's own orders, it is enough to show zones and what others have promised.
  const own = new Set(game.own.orders);
  return ui.tab === "deals"
    ? standing
    : standing.filter((mark) => !own.has(mark.order) && !mark.crossed);
}

/** Redrawing under a pressed pointer would lose its click, so only what has changed is drawn. */
function draw(name, value, action) {
  const text = JSON.stringify(value);
  if (drawn[name] !== text) action(value);
  drawn[name] = text;
}

export function renderStage() {
  const isPast = ui.past !== null;
  const present = { state: game.board.state, orders: { [me()]: game.own.orders } };
  $("map").classList.toggle("is-past", isPast);
  draw("phase", isPast ? game.history[ui.past] : present, (phase) => map.show(phase));
  draw("marks", isPast ? [] : marks(), (every) => {
    map.sketch(every);
    const offered = every.filter((mark) => mark.colour === OFFER);
    const places = offered.flatMap(({ zone, order }) => zone ?? placesIn(parseOrder(order)));
    $("map").classList.toggle("shows-offer", offered.length > 0);
    if (!ui.draft) zoom.reveal(spotsOf(places));
  });
  draw("highlights", isPast || ui.draft?.zone ? {} : highlights(), (colours) =>
    map.highlight(colours),
  );
  draw("picked", ui.picked.province, (province) => zoom.reveal(spotsOf([province])));
  fill($("prompt"), ui.picked.province ? pickerRows() : idleRows());
}

const placesIn = ({ unit, target, destination }) => [unit, target, destination];

function idleRows() {
  const { ending, phase } = game.board;
  if (ui.past !== null) {
    const next = ending ? "the final position" : phaseName(phase);
    return [
      h("p", h("strong", "Results. "), "A red cross marks a failed order."),
      h(
        "div.row",
        button(`On to ${next}`, () => update({ past: null })),
      ),
    ];
  }
  const warning =
    !ui.draft && breaches().length > 0 && h("strong.bad", " Your orders break a deal.");
  return [h("p", hint(), warning)];
}

function hint() {
  const { ending, phase } = game.board;
  if (ending) return "The game is over.";
  if (ui.draft?.zone) return "Click the provinces to keep out of.";
  if (ui.draft)
    return `Click a unit of yours or ${nameOf(ui.partner)}'s to put its order in the deal.`;
  if (!isAlive(me())) return "You are out of the game, and can watch the rest.";
  const left = ordersOwed() - myOrders().length;
  if (!ordersOwed()) return "You have nothing to order in this phase.";
  if (!left) return "All your orders are in. Change any, or press Ready.";
  if (phase.endsWith("R"))
    return "Click a dislodged unit, and then where it retreats. Without an order it disbands.";
  if (phase.endsWith("M"))
    return "Click one of your units, and then where it goes. Without an order it holds.";
  const builds = legalOrders(me())[0].action === "B";
  return builds
    ? `You may build ${counted(left, "unit")}. Click an outlined home centre.`
    : `You must disband ${counted(left, "unit")}. Click one.`;
}
