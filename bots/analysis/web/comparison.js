// All the games together: the negotiators compared, and the list of games.

import { aside, card, counted, fixed, html, percent, signed, table, tag } from "dom";
import { link } from "route";

export function comparison(report) {
  const { players, powers } = report.comparison;
  return html(
    "div",
    { class: "stack" },
    report.unreadable.length > 0 &&
      card(
        "Left out",
        report.unreadable.map((problem) => html("p", { class: "bad" }, problem)),
      ),
    Object.keys(players.negotiators).length > 1 && compared("Player", players, report),
    compared("Power", powers, report),
    report.games.length > 1 && games(report),
  );
}

function compared(kind, { negotiators, pairs }, report) {
  const ranked = Object.entries(negotiators).sort(([, a], [, b]) => b.share - a.share);
  const hasBids = ranked.some(([, each]) => each.bids);
  const columns = [
    ["Games", (each) => each.games],
    [
      "Share a seat",
      ({ share, share_se }) =>
        share.toFixed(3) + (share_se == null ? "" : ` ± ${share_se.toFixed(3)}`),
    ],
    ["Bids", (each) => each.bids],
    ["Accepted", (each) => percent(each.accepted)],
    ["Deals", (each) => each.agreements],
    ["Gain a deal", (each) => signed(each.gain)],
    ["From frontier", (each) => fixed(each.pareto_distance)],
    ["Kept", (each) => percent(each.kept)],
  ].slice(0, hasBids ? undefined : 2);
  const rate = (tally) =>
    tally
      ? html("span", { title: counted(tally.cases, "case") }, percent(tally.held / tally.cases))
      : "–";
  const rates = Object.keys(report.properties).map((name) => [
    html("code", { title: report.properties[name] }, name),
    ...ranked.map(([, each]) => rate(each.properties[name])),
  ]);
  return card(
    `By ${kind.toLowerCase()}`,
    table(
      [kind, ...columns.map(([heading]) => heading)],
      ranked.map(([name, each]) => [name, ...columns.map(([, cell]) => cell(each))]),
    ),
    hasBids &&
      html(
        "div",
        { class: ranked.length > 4 ? "stack" : "grid" },
        html(
          "div",
          {},
          html("h3", {}, "How often each property holds"),
          table(["Property", ...ranked.map(([name]) => html("span", {}, name))], rates),
          aside("A case counts for each negotiator that sent one of its messages."),
        ),
        pairs.length > 0 &&
          html(
            "div",
            {},
            html("h3", {}, "Who gains more from their deals"),
            table(
              ["Pair", "Deals", "Gained more", "<Better negotiator"],
              pairs.map((pair) => [
                pair.names.join(" – "),
                pair.agreements,
                pair.ahead.join(" – "),
                pair.better ?? "–",
              ]),
            ),
            aside(
              "The better negotiator gains more than the other from over 60% of their deals, of which there must be five.",
            ),
          ),
      ),
  );
}

function games({ games, replays }) {
  const rows = games.map((game, index) => [
    index < replays
      ? link({ game: index, view: "overview", phase: "", power: "", pair: "" }, game.source)
      : game.source,
    game.map,
    game.last_phase,
    game.winner ?? "",
    game.deals,
    game.audit.findings.length
      ? html(
          "span",
          { title: game.audit.findings[0].detail },
          tag(counted(game.audit.findings.length, "finding"), "bad"),
        )
      : tag("passes", "good"),
  ]);
  return card(
    "Games",
    replays < games.length && aside(`The first ${replays} can be replayed here.`),
    table(["Record", "<Map", "<Last phase", "<Solo", "Deals", "<Audit"], rows),
  );
}
