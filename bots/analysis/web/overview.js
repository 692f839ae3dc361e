// A game at a glance: standings, centres and trust over time, and who dealt with whom.

import { aside, card, counted, html, mean, percent, table } from "dom";
import { lines } from "plots";
import { chooser, go, link } from "route";

export function overview(game, cast, { power }) {
  const cards = [
    standings(game, cast),
    dealings(game, cast),
    centres(game, cast),
    trust(game, cast, power),
  ];
  return html("div", { class: "grid" }, cards);
}

function standings(game, cast) {
  const ranked = cast.powers.toSorted((a, b) => game.centres[b] - game.centres[a]);
  const [hasPlayers, hasDeals] = [Object.keys(game.players).length > 0, game.deals.length > 0];
  const verdicts = game.deals.flatMap((deal) => deal.verdicts);
  const columns = [
    ["Power", cast.badge],
    hasPlayers && ["<Player", (power) => game.players[power] ?? ""],
    ["Centres", (power) => game.centres[power]],
    ["Share", (power) => game.shares[power].toFixed(3)],
    hasDeals && [
      "Deals",
      (power) => game.deals.filter((deal) => deal.parties.includes(power)).length,
    ],
    hasDeals && [
      "Kept",
      (power) => percent(mean(verdicts.filter((v) => v.power === power).map((v) => v.kept))),
    ],
  ].filter(Boolean);
  const { findings } = game.audit;
  return card(
    game.winner
      ? `${cast.name(game.winner)} wins in ${game.last_phase}`
      : `No solo by ${game.last_phase}`,
    table(
      columns.map(([heading]) => heading),
      ranked.map((power) => columns.map(([, cell]) => cell(power))),
    ),
    aside(
      `Played on ${game.map} from ${game.first_phase}. `,
      game.witness && `Only the press of ${cast.name(game.witness)} was recorded. `,
      link(
        { view: "audit" },
        findings.length
          ? `The audit fails, with ${counted(findings.length, "finding")}.`
          : "The audit passes.",
      ),
    ),
  );
}

function dealings(game, cast) {
  const press = game.phases.flatMap((phase) => phase.press);
  const deals = (a, b) =>
    game.deals.filter(({ parties }) => parties.includes(a) && parties.includes(b));
  const hasDeals = game.deals.length > 0;
  const count = (a, b) =>
    a === b
      ? 0
      : (hasDeals ? deals(a, b) : press.filter((m) => m.from === a && m.to.includes(b))).length;
  const most = Math.max(...cast.powers.flatMap((a) => cast.powers.map((b) => count(a, b))));
  const cell = (a, b) => {
    const broken = deals(a, b).filter((deal) =>
      deal.verdicts.some((v) => v.power === a && !v.kept),
    );
    const style = `border-radius: 4px; background: rgb(31 98 168 / ${(0.35 * count(a, b)) / most})`;
    const pair = { view: "negotiations", pair: [a, b].sort().join(), phase: "" };
    return (
      count(a, b) > 0 &&
      html(
        "div",
        { style },
        hasDeals ? link(pair, count(a, b)) : count(a, b),
        broken.length > 0 && html("b", { class: "bad" }, ` (${broken.length})`),
      )
    );
  };
  return (
    most > 0 &&
    card(
      hasDeals ? "Who dealt with whom" : "Who wrote to whom",
      table(
        ["", ...cast.powers.map((power) => cast.badge(power, power.slice(0, 3)))],
        cast.powers.map((a) => [cast.badge(a), ...cast.powers.map((b) => cell(a, b))]),
        { style: "matrix" },
      ),
      aside(
        hasDeals
          ? "Deals signed. In brackets, those that the row's power broke."
          : "Messages that the row's power sent.",
      ),
    )
  );
}

/** Spring is the start of a year, and autumn its middle. */
const timeOf = ({ name }) => Number(name.slice(1, -1)) + { S: 0, F: 0.5, W: 1 }[name[0]];

function years(times) {
  const [first, last] = [Math.floor(Math.min(...times)), Math.ceil(Math.max(...times))];
  const step = Math.ceil((last - first + 1) / 11);
  const marks = Array.from(
    { length: Math.floor((last - first) / step) + 1 },
    (_, i) => first + i * step,
  );
  return { values: [first, last], ticks: marks.map((year) => [year, year]) };
}

function overTime(description, cast, moments, valueOf, y) {
  const series = cast.powers.map((power) => ({
    name: cast.name(power),
    colour: cast.colour(power),
    points: moments
      .map(([time, phase]) => [time, valueOf(phase, power)])
      .filter(([, value]) => value != null),
  }));
  return lines(
    description,
    series.filter(({ points }) => points.length),
    years(moments.map(([time]) => time)),
    y,
  );
}

function centres(game, cast) {
  const [first, last] = [game.phases[0], game.phases.at(-1)];
  const ending =
    last.name === "COMPLETED" ? Math.floor(timeOf(game.phases.at(-2))) + 1 : timeOf(last);
  const springs = game.phases.filter((phase) => phase === first || /^S\d+M$/.test(phase.name));
  const moments = [...springs.map((phase) => [timeOf(phase), phase]), [ending, last]];
  const count = (phase, power) => phase.state.centers[power]?.length ?? 0;
  return card(
    "Centres",
    overTime("Centres over time", cast, moments, count, {
      label: "Supply centres",
      values: [0],
      least: 6,
    }),
  );
}

function trust(game, cast, chosen) {
  const traced = game.phases.filter((phase) => Object.keys(phase.thoughts).length);
  const judges = cast.powers.filter((power) => traced.some((phase) => phase.thoughts[power]));
  const asked = judges.includes(chosen) ? [chosen] : judges;
  const trustIn = (phase, power) =>
    mean(
      asked
        .map((judge) => phase.thoughts[judge]?.beliefs[power]?.trust)
        .filter((value) => value != null),
    );
  const options = [
    ["", "all agents, on average"],
    ...judges.map((power) => [power, cast.name(power)]),
  ];
  const moments = traced.map((phase) => [timeOf(phase), phase]);
  return (
    judges.length > 0 &&
    card(
      ["Trust, as held by ", chooser("Whose trust", options, chosen, (power) => go({ power }))],
      overTime("Trust over time", cast, moments, trustIn, {
        label: "Belief that it keeps a deal",
        values: [0.8, 1],
      }),
    )
  );
}
