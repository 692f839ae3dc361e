// The Talk panel: a conversation with each power.

import { builderCard, startDraft } from "./builder.js";
import { pointing } from "./deals.js";
import { $, button, fill, h, onSend, stored } from "./dom.js";
import {
  act,
  canBargain,
  game,
  isAlive,
  isPerson,
  me,
  others,
  token,
  ui,
  update,
} from "./state.js";
import { nameOf, phaseName, powerTag } from "./words.js";

/** By partner, the count of entries when its conversation was last on show. */
const seen = stored(`gbdi seen ${token.slice(0, 8)}`, {});
const unsent = {};

const isShown = (entry, partner) => entry.partners.includes(partner) && entry.kind !== "kept";

export function unread(partner) {
  const fresh = game.entries
    .slice(seen.get()[partner] ?? 0)
    .filter((entry) => isShown(entry, partner));
  // What came before the person's last word was read, if on another device.
  const answered = fresh.findLastIndex(({ sender, kind }) => sender === me() && kind !== "broken");
  return fresh
    .slice(answered + 1)
    .filter(({ sender, kind }) => sender !== me() && kind !== "lapsed").length;
}

export function openConversation(partner) {
  if (partner !== ui.partner) {
    [unsent[ui.partner], $("talk-text").value] = [$("talk-text").value, unsent[partner] ?? ""];
    Object.assign(ui, { partner, draft: null, suggestions: [] });
  }
  update({ tab: "talk", past: null, picked: {}, pointed: null });
}

async function say(text) {
  const to = ui.partner;
  const answer = await act("text", { to, text });
  if (answer && to === ui.partner) update({ suggestions: answer.drafts, past: null });
  return answer ? "" : text;
}

export function setUpTalk() {
  onSend($("talk-text"), say);
  $("build").onclick = () => startDraft();
}

function proposalActions(proposal) {
  const answer = (verb) => () => act("answer", { key: proposal.key, act: verb });
  if (proposal.is_owed) {
    return h(
      "div.row",
      button("Accept", answer("accept"), { is: { primary: true } }),
      button("Reject", answer("reject")),
      proposal.partners.length === 1 &&
        button("Counter", () => startDraft(proposal.terms, proposal.key)),
      !isPerson(proposal.sender) && button("Why?", answer("why")),
    );
  }
  return h(
    "div.row",
    h("span.quiet", "Waiting for an answer…"),
    proposal.sender === me() && button("Withdraw", answer("withdraw")),
  );
}

function bubble({ kind, sender, text, key }, proposal) {
  if (kind === "lapsed") return h("p.aside.quiet", text);
  const who = sender === me() ? "You" : nameOf(sender);
  return h(
    `div.bubble.${kind}`,
    { is: { "is-mine": sender === me(), "is-open": proposal }, ...(proposal && pointing(key)) },
    kind !== "broken" && sender !== me() && sender !== ui.partner && h("strong", who),
    h("p", kind === "broken" && h("strong", `${who} broke the deal: `), text),
    proposal?.clashes &&
      h("p.bad", "This cannot be kept together with a deal that you have signed."),
    proposal && proposalActions(proposal),
  );
}

function bubbles() {
  const entries = game.entries.filter((entry) => isShown(entry, ui.partner));
  const putLast = (key) =>
    entries.findLast((e) => e.key === key && ["propose", "understood"].includes(e.kind));
  const open = new Map(game.own.proposals.map((proposal) => [putLast(proposal.key), proposal]));
  return entries.map((entry, index) => [
    entry.phase !== entries[index - 1]?.phase && h("p.aside.quiet", phaseName(entry.phase)),
    bubble(entry, open.get(entry)),
  ]);
}

/** Buttons for the answers to a bot's question, or to its "do you mean ...?". */
function quickReplies() {
  const last = game.entries.findLast((entry) => isShown(entry, ui.partner));
  const isAsked =
    last?.kind === "question" && !isPerson(last.sender) && last.phase === game.board.phase;
  const length = game.own.guesses[ui.partner]?.length || Number(isAsked && canBargain());
  const answers = length === 1 ? ["Yes"] : Array.from({ length }, (_, index) => `${index + 1}`);
  return (
    length > 0 &&
    h(
      "div.row",
      [...answers, "No"].map((text) => button(text, () => say(text))),
    )
  );
}

function suggestion({ text, terms }) {
  const propose = async () =>
    (await act("offer", { to: ui.partner, terms })) && update({ suggestions: [] });
  return h(
    "div.bubble.is-mine",
    h("p", h("span.quiet", "Make it a formal offer? "), text),
    h(
      "div.row",
      button("Propose", propose),
      button("No", () => update({ suggestions: [] })),
    ),
  );
}

function introduction() {
  const name = nameOf(ui.partner);
  const text = isPerson(ui.partner)
    ? `${name} is a person. Write what you like; only an accepted offer counts as a deal.`
    : `${name} is a bot. Write as you would to a player: ask for a support, or offer a DMZ, a peace or an alliance.`;
  return h("p.aside.quiet", text);
}

let shown = "";

export function renderTalk() {
  const [log, { partner }] = [$("conversation"), ui];
  if (!document.hidden && unread(partner))
    seen.set({ ...seen.get(), [partner]: game.entries.length });
  const awaitsMe = (power) =>
    game.own.proposals.some((each) => each.is_owed && each.sender === power);
  fill(
    $("partners"),
    others().map((power) => {
      const badge = unread(power) || (awaitsMe(power) && "offer");
      const label = [powerTag(power), " ", badge && h("span.badge", badge)];
      return button(label, () => openConversation(power), { "aria-pressed": power === partner });
    }),
  );
  const closed =
    !canBargain() &&
    !game.board.ending &&
    h("p.aside.quiet", "Deals are made only in movement phases.");
  fill(log, introduction(), bubbles(), quickReplies(), ui.suggestions.map(suggestion), closed);
  fill($("builder"), ui.draft && builderCard());
  $("talk-form").hidden = Boolean(ui.draft || game.board.ending);
  $("build").disabled = !(canBargain() && isAlive(me()) && isAlive(partner));
  $("talk-text").placeholder = `To ${nameOf(partner)}`;
  const showing = `${partner} ${log.children.length} ${log.clientHeight}`;
  if (showing !== shown) {
    log.scrollTop = log.scrollHeight;
    $("partners")
      .querySelector("[aria-pressed=true]")
      .scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  shown = showing;
}
