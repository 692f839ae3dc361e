// What is on show is kept in the address, so that links, reloading and the back button all work.

import { html } from "dom";

export const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** The address with these parts changed. Marked messages belong to one visit, and are dropped. */
function address(changes) {
  const parts = Object.entries({ ...route(), marked: "", ...changes });
  return `#${new URLSearchParams(parts.filter(([, value]) => value !== ""))}`;
}

export function go(changes) {
  location.hash = address(changes);
}

export const link = (changes, ...content) => html("a", { href: address(changes) }, content);

export const chip = (changes, isCurrent, content, style = "") =>
  html("a", { class: `chip ${style}`, href: address(changes), "aria-current": isCurrent }, content);

export const toMessages = (phase, numbers) => ({
  view: "replay",
  phase,
  power: "",
  marked: numbers.join(),
});

export function chooser(label, options, chosen, choose) {
  const change = (event) => choose(event.target.value);
  return html(
    "select",
    { id: label, "aria-label": label, change },
    options.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
  );
}
