// The Powers panel: centre counts, who is ready, draw votes, and how the game ended.

import { download } from "./api.js";
import { $, button, fill, h } from "./dom.js";
import { act, game, isAlive, isPerson, isReady, me, powers, token, ui } from "./state.js";
import { listed, nameOf, powerTag } from "./words.js";

export function endingCard() {
  const { cause, winner, shares } = game.board.ending;
  const leaders = powers().filter((power) => shares[power] === Math.max(...Object.values(shares)));
  const headline = {
    solo: winner === me() ? "You have won." : `${nameOf(winner ?? "")} has won.`,
    draw: `A draw among ${listed(powers().filter(isAlive))}.`,
    "last year": `The last year is over, with ${listed(leaders)} ahead.`,
  };
  return h(
    "div.card",
    h("h2", headline[cause]),
    h("p", `Your share of the score is ${percent(shares[me()])}.`),
    h(
      "div.row",
      button("Download the record", () => download("seat/record", token), {
        is: { primary: true },
      }),
      h("a", { href: "/" }, "New game"),
    ),
  );
}

const percent = (share) => `${Math.round(100 * share)}%`;

function standingOf(power) {
  const { ending } = game.board;
  if (ending) return percent(ending.shares[power]);
  if (!isAlive(power)) return "Out";
  if (game.standing.absent.includes(power)) return "Not here yet";
  return isReady(power) ? h("span.good", "✓ Ready") : "Thinking";
}

function drawCard() {
  const votes = game.standing.draw_votes;
  const isOn = votes.includes(me());
  return h(
    "div.card",
    h(
      "div.row",
      button(isOn ? "Take back my draw vote" : "Vote for a draw", () => act("draw", { on: !isOn })),
    ),
    votes.length > 0 && h("p", `For a draw: ${listed(votes)}.`),
    h("p.quiet", "A draw needs every power in play. Bots vote for one once the game has stalled."),
  );
}

export function renderPowers() {
  const { ending } = game.board;
  const { state } = ui.past === null ? game.board : game.history[ui.past];
  const ranked = powers().sort((a, b) => state.centers[b].length - state.centers[a].length);
  const holder = (power) =>
    power === me() ? "you" : isPerson(power) ? "person" : `bot: ${game.setup.seats[power].player}`;
  const row = (power) =>
    h(
      "tr",
      h("th", { scope: "row" }, powerTag(power)),
      h("td.quiet", holder(power)),
      h("td", h("strong", state.centers[power].length)),
      h("td", state.units[power].length),
      h("td", standingOf(power)),
    );
  const headings = ["Power", "Player", "Centres", "Units", ending ? "Score" : "Orders"];
  fill(
    $("powers"),
    ending && endingCard(),
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          headings.map((text) => h("th", text)),
        ),
      ),
      h("tbody", ranked.map(row)),
    ),
    h("p.quiet", `${game.setup.victory} centres win. The last year is ${game.setup.until}.`),
    !ending && isAlive(me()) && drawCard(),
    h("a", { href: "/" }, "Lobby"),
  );
}
