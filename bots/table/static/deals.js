// The Deals panel: what stands, and who kept their word.

import { $, button, fill, h } from "./dom.js";
import { act, canBargain, game, me, update } from "./state.js";
import { nameOf, phaseName, powerTag } from "./words.js";

/** Attributes for an element that shows its deal on the map while it is pointed at. */
export function pointing(key) {
  const [enter, leave] = [() => update({ pointed: key }), () => update({ pointed: null })];
  return { "data-deal": key, onpointerenter: enter, onpointerleave: leave };
}

function standingCard({ key, partners, text, phase, can_end, notice, breaches }) {
  const giveNotice = () => act("answer", { key, act: "reject" });
  return h(
    "div.card.deal",
    { is: { "is-flagged": breaches.length }, ...pointing(key) },
    h(
      "div.row",
      h("h3.grow.row", partners.map(powerTag)),
      h("span.quiet", `Signed in ${phaseName(phase)}`),
    ),
    h("p", text),
    breaches.length > 0 && h("strong.bad", "Your orders break this deal."),
    notice && h("p.quiet", "Notice has been given: it ends after this turn."),
    can_end &&
      canBargain() &&
      h(
        "div.row",
        button("Give notice", giveNotice),
        h("span.quiet", "It then ends after this turn."),
      ),
  );
}

const isVerdict = ({ kind }) => kind === "kept" || kind === "broken";

/** A card for each deal that asked something of someone in a past phase. */
export function verdictCards(phase) {
  const verdicts = game.entries.filter((entry) => isVerdict(entry) && entry.phase === phase);
  const keys = new Set(verdicts.map((entry) => entry.key));
  return [...keys]
    .map((key) => verdicts.filter((entry) => entry.key === key))
    .map((own) =>
      h(
        "div.card.verdict",
        h("h3.row", "Deal with", own[0].partners.map(powerTag)),
        h("p", own[0].text),
        h(
          "div.row",
          own.map(({ kind, sender }) => {
            const who = sender === me() ? "You" : nameOf(sender);
            return kind === "kept"
              ? h("strong.good", `✓ ${who} kept it`)
              : h("strong.bad", `✗ ${who} broke it`);
          }),
        ),
      ),
    );
}

export function renderDeals() {
  const { deals } = game.own;
  const phases = new Set(
    game.entries
      .filter(isVerdict)
      .map((entry) => entry.phase)
      .reverse(),
  );
  fill(
    $("deals"),
    h("h2", "Standing deals"),
    deals.length ? deals.map(standingCard) : h("p.quiet", "None. Deals are made under Talk."),
    [...phases].map((phase) => [h("h2", phaseName(phase)), verdictCards(phase)]),
  );
}
