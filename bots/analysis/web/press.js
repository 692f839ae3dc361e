// One message, as every view shows it.

import { aside, capitalised, html, signed, tag } from "dom";

const EFFECTS = {
  proposed: ["proposes"],
  accepted: ["accepts", "good"],
  signed: ["signs", "good"],
  rejected: ["rejects"],
  withdrawn: ["withdraws"],
  notice: ["gives notice", "bad"],
  void: ["too late"],
};

const ARGUMENTS = {
  why: "asks why",
  inform: "informs",
  question: "asks",
  challenge: "challenges",
  retract: "retracts",
};

export const effectTag = ({ effect, act }) => tag(...(EFFECTS[effect] ?? [ARGUMENTS[act] ?? act]));

export function message(press, number, cast, attributes = {}) {
  return html(
    "li",
    { "data-message": number, ...attributes },
    html(
      "div",
      { class: "heading" },
      number && html("span", { class: "aside" }, number),
      cast.badge(press.from),
      "→",
      cast.badges(press.to),
      press.effect && effectTag(press),
      press.fault && tag("violation", "bad"),
    ),
    html("p", { class: "words", title: press.english && press.text }, press.english ?? press.text),
    press.fault && html("p", { class: "bad" }, capitalised(press.fault)),
    press.grounds && grounds(press.grounds),
  );
}

function grounds({ reason, gain, aspiration, partner_gain }) {
  const figures = [
    ["Gain", gain],
    ["aspiration", aspiration],
    ["partner's gain", partner_gain],
  ]
    .filter(([, value]) => value != null)
    .map(([name, value]) => `${name} ${signed(value)}`);
  return aside(`Why: ${reason}. `, figures.length > 0 && `${capitalised(figures.join(", "))}.`);
}
