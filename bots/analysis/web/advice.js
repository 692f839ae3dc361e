// Advice on a map. Pointing at an alternative, a deal or the offer draws it instead.

import {
  aside,
  capitalised,
  card,
  cast,
  entries,
  html,
  meter,
  orders,
  percent,
  signed,
  tag,
  unpack,
} from "dom";
import { GameMap } from "map";

const THREAT = "#c4161c";
const advice = await unpack(0);
const { badges, marks } = cast(advice.chart);
const picture = html("section", { class: "card map sticky" });
const map = advice.chart.svg ? new GameMap(picture, advice.chart) : null;

function draw(own, terms = []) {
  map?.show({ state: advice.state, orders: { [advice.power]: own } });
  map?.sketch([
    ...advice.threats.map(({ province }) => ({ zone: province, colour: THREAT })),
    ...marks(terms),
  ]);
}

function entry(own, terms, ...content) {
  const [preview, restore] = [() => draw(own, terms), () => draw(advice.orders)];
  const events = { mouseenter: preview, focus: preview, mouseleave: restore, blur: restore };
  return html("li", { class: "drawable", tabindex: 0, ...events }, content);
}

const heading = (...content) => html("div", { class: "heading" }, content);
const list = (title, items, ...more) => items.length > 0 && card(title, entries(items), more);
const plain = ({ english }) => html("li", {}, english);

function offer({
  english,
  answer,
  reason,
  if_kept,
  if_broken,
  terms,
  orders: own,
  betrayal,
  tempting,
}) {
  const verdict = answer && tag(...(answer === "accept" ? ["accept", "good"] : ["refuse", "bad"]));
  return list(
    ["The offer ", verdict],
    [
      entry([], terms, html("p", {}, english), reason && aside(`${capitalised(reason)}.`)),
      entry(own, terms, html("b", {}, `If kept: ${signed(if_kept)} centres`), orders(own)),
      betrayal.length > 0 &&
        entry(
          own,
          betrayal,
          html("b", {}, `If broken: ${signed(if_broken)} centres`),
          orders(betrayal.map((each) => each.order)),
          aside(`They would do ${tempting ? "best" : "no better"} by breaking it.`),
        ),
    ],
  );
}

const alternative = ({ orders: own, changes, cost }) =>
  entry(
    own,
    [],
    heading(html("span", { class: "aside" }, `An alternative, ${cost.toFixed(2)} centres worse`)),
    orders(changes),
  );

const proposal = ({ partners, english, deal, terms, gain, partner_gain }) =>
  entry(
    [],
    terms,
    heading(
      "To",
      badges(partners),
      html("span", { class: "aside" }, `${signed(gain)} for you, ${signed(partner_gain)} for them`),
    ),
    html("p", { title: deal }, english),
  );

const threat = ({ chance, english }) =>
  html("li", {}, meter(chance), `${percent(chance)} ${english}`);

draw(advice.orders);
document
  .querySelector("main")
  .append(
    html(
      "div",
      { class: map && "split" },
      map && picture,
      html(
        "div",
        { class: "stack" },
        advice.offer && offer(advice.offer),
        list("Best orders", [
          entry(advice.orders, [], advice.orders.length ? orders(advice.orders) : "None are due."),
          ...advice.alternatives.map(alternative),
        ]),
        list(
          "Threats",
          advice.threats.map(threat),
          map && aside("Those provinces are red on the map."),
        ),
        list(
          "Deals to propose",
          advice.proposals.map(proposal),
          map && aside("Point at a deal or an alternative to see it drawn."),
        ),
        !advice.proposals.length &&
          advice.phase.endsWith("M") &&
          card("Deals to propose", aside("None found.")),
        list("Deals to give notice on", advice.notices.map(plain)),
        list("Deals in force", advice.standing.map(plain)),
      ),
    ),
  );
