// The properties and the audit, with a way from each failure to its messages.

import { aside, capitalised, card, counted, entries, html, meter, table } from "dom";
import { link, toMessages } from "route";

export function properties(game, cast, _, report) {
  const rows = Object.entries(game.properties).map(([name, { cases, failures }]) => {
    const held = cases - failures.length;
    const score = cases
      ? [meter(held / cases), `holds in ${held} of ${cases}`]
      : "nothing to check";
    const details = html(
      "details",
      { class: "property", "data-property": name },
      html(
        "summary",
        {},
        html("code", {}, name),
        html("span", {}, report.properties[name]),
        html("span", { class: "aside" }, score),
      ),
    );
    const open = () =>
      details.append(
        failures.length
          ? entries(failures.map((each) => failure(each, cast)))
          : aside("It never fails."),
      );
    details.addEventListener("toggle", open, { once: true });
    return details;
  });
  return card(
    "Properties of the negotiations",
    aside(
      "They describe how the powers bargained; few negotiators have them all. Open one to see where it fails.",
    ),
    rows,
  );
}

function failure({ phase, powers, messages }, cast) {
  return html(
    "li",
    { class: "heading" },
    link(
      toMessages(phase, messages),
      `${phase}, message${messages.length > 1 ? "s" : ""} ${messages.join(", ")}`,
    ),
    cast.badges(powers),
  );
}

export function audit({ audit: { findings, phases, messages, unchecked }, incidents }, cast) {
  const place = ({ phase, message }) =>
    link(toMessages(phase, message ? [message] : []), phase, message && `, message ${message}`);
  const verdict = findings.length
    ? `The audit fails, with ${counted(findings.length, "finding")}.`
    : "The audit passes.";
  return html(
    "div",
    { class: "stack" },
    card(
      "",
      html("p", { class: `verdict ${findings.length ? "bad" : "good"}` }, verdict),
      html(
        "p",
        {},
        `It replayed ${counted(phases, "phase")} through the engine, and ${counted(messages, "message")} through the governor.`,
      ),
      unchecked.length > 0 &&
        aside(`The record does not show all that came of ${unchecked.join(", ")}.`),
      findings.length > 0 &&
        table(
          ["Where", "<Kind", "<Finding"],
          findings.map((each) => [place(each), each.kind, capitalised(each.detail)]),
        ),
    ),
    incidents.length > 0 &&
      card(
        "Faults caught during play",
        aside("They were stopped before they changed the game, so they do not fail the audit."),
        table(
          ["Where", "<Power", "<Fault", "<Detail"],
          incidents.map((each) => [place(each), cast.badge(each.power), each.trouble, each.detail]),
        ),
      ),
  );
}
