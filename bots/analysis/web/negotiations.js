// A pair's bids in the plane of their two gains, beside the Pareto frontier and the Nash point.

import { aside, card, entries, fixed, html, mean, signed, svg, table, tag } from "dom";
import { dot, legend, line, plot } from "plots";
import { message } from "press";
import { chip, link, toMessages } from "route";

const [FRONTIER, NASH, AGREED] = ["#8a93a3", "#d6488f", "#12897f"];

export function negotiations(game, cast, { pair, phase }) {
  const byPair = Map.groupBy(game.negotiations, (talks) => talks.powers.join());
  const ranked = [...byPair].sort(
    ([, a], [, b]) => agreementsOf(b).length - agreementsOf(a).length,
  );
  const current = Math.max(
    0,
    ranked.findIndex(([key]) => key === pair),
  );
  const [key, own] = ranked[current];
  const talks =
    own.find((each) => each.phase === phase) ??
    own.find((each) => each.agreements.length) ??
    own[0];
  const press = game.phases.find(({ name }) => name === talks.phase).press;
  const said = talks.moves.map((move) => message(press[move.message - 1], move.message, cast));
  const phases = own.map((each) =>
    chip(
      { pair: key, phase: each.phase },
      each === talks,
      each.phase + " ✓".repeat(each.agreements.length > 0),
      each.agreements.length ? "signed" : "",
    ),
  );
  return html(
    "div",
    { class: "split narrow-first" },
    pairs(ranked, current, cast),
    html(
      "div",
      { class: "stack" },
      card(
        `${talks.powers.map(cast.name).join(" and ")} in ${talks.phase}`,
        html("div", { class: "bar" }, phases),
        plane(talks, press, cast),
        outcomes(talks, cast),
      ),
      card(
        "What they said",
        entries(said),
        aside(
          link(
            toMessages(
              talks.phase,
              talks.moves.map((move) => move.message),
            ),
            "See it on the map",
          ),
        ),
      ),
    ),
  );
}

const agreementsOf = (every) => every.flatMap((talks) => talks.agreements);
const bidsOf = (talks) => talks.moves.filter((move) => move.act === "propose");

function pairs(ranked, current, cast) {
  const rows = ranked.map(([pair, own]) => {
    const agreed = agreementsOf(own);
    const distance = (kind) =>
      fixed(mean(agreed.map((each) => each[kind]).filter((far) => far != null)));
    return [
      link({ pair, phase: "" }, cast.badges(own[0].powers)),
      own.flatMap(bidsOf).length,
      agreed.length,
      distance("pareto_distance"),
      distance("nash_distance"),
    ];
  });
  return card(
    "Pairs",
    table(["Powers", "Bids", "Deals", "From frontier", "From Nash"], rows, { current }),
    aside(
      "Distances are means over the pair's deals, in centres. Gains here are an onlooker's estimates, made alike for every player, so they differ from an agent's own. The frontier is searched for among all orders for the units that the bids name.",
    ),
  );
}

function plane(talks, press, cast) {
  const bids = bidsOf(talks);
  const shown = [
    [0, 0],
    ...bids.map((bid) => bid.gains),
    ...(talks.nash ? [talks.nash] : []),
    ...talks.frontier.filter((point) => Math.min(...point) >= 0),
    ...talks.agreements.map((each) => each.pareto_point),
  ];
  const [x, y] = talks.powers.map((power, side) => {
    const values = shown.map((point) => point[side]);
    const room = Math.max(0.02, (Math.max(...values) - Math.min(...values)) / 12);
    return {
      label: `Gain of ${cast.name(power)}, in centres`,
      values: values.flatMap((v) => [v - room, v + room]),
    };
  });
  const dashed = { "stroke-dasharray": "3 3", "stroke-width": 1.2 };
  const draw = (place) => [
    line(talks.frontier.map(place), FRONTIER),
    talks.frontier.map((point) => dot(place(point), 2, FRONTIER, FRONTIER)),
    talks.powers.map((power) =>
      line(
        bids.filter((bid) => bid.sender === power).map((bid) => place(bid.gains)),
        cast.colour(power),
        { "stroke-width": 1.5 },
      ),
    ),
    talks.agreements.map(({ gains, pareto_point }) => [
      [pareto_point, talks.nash]
        .filter(Boolean)
        .map((goal) => line([gains, goal].map(place), AGREED, dashed)),
      dot(place(gains), 14, "none", AGREED),
    ]),
    talks.nash &&
      svg("path", {
        d: `M${place(talks.nash)} m0 -9 l9 9 l-9 9 l-9 -9 Z`,
        fill: NASH,
        class: "nash",
      }),
    [...Map.groupBy(bids, (bid) => bid.gains.join()).values()].map((same) =>
      bidMark(same, place, press, cast),
    ),
  ];
  const keys = [
    ...talks.powers.map((power) => ({
      name: `Bids of ${cast.name(power)}`,
      colour: cast.colour(power),
    })),
    { name: "Pareto frontier", colour: FRONTIER },
    talks.nash && { name: "Nash point", colour: NASH },
    talks.agreements.length > 0 && { name: "Agreement", colour: AGREED },
  ];
  return [plot("The plane of the two gains", x, y, 350, draw), legend(keys.filter(Boolean))];
}

/** Bids of equal worth share a mark, which bears their messages' numbers. */
function bidMark(same, place, press, cast) {
  const [{ gains, sender, message: number }] = same;
  const [x, y] = place(gains);
  return svg(
    "g",
    { class: "bid" },
    dot([x, y], 5, cast.colour(sender), "white", press[number - 1].english),
    svg("text", { x: x + 12, y: y - 11 }, same.map((bid) => bid.message).join(", ")),
  );
}

function outcomes({ agreements, powers, nash }, cast) {
  const rows = agreements.map((each) => [
    [`Message ${each.message} `, each.broken && tag("broken", "bad")],
    ...each.gains.map(signed),
    fixed(each.pareto_distance),
    fixed(each.nash_distance),
  ]);
  return [
    rows.length
      ? table(
          ["Agreement", ...powers.map((power) => cast.badge(power)), "From frontier", "From Nash"],
          rows,
        )
      : aside("They did not agree."),
    !nash &&
      aside("No deal that was found gains both of them anything, so there is no Nash point."),
  ];
}
