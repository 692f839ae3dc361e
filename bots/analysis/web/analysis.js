// The report: chooses the view that the address names, and draws it.

import { audit, properties } from "checks";
import { comparison } from "comparison";
import { cast, html, unpack } from "dom";
import { negotiations } from "negotiations";
import { overview } from "overview";
import { replay } from "replay";
import { chooser, go, link, route } from "route";

const report = await unpack(0);
const [nav, main] = ["nav", "main"].map((name) => document.querySelector(name));
let unpacked = { index: -1 };
let shownView = "";

/** Only the views that the game can support. */
function viewsOf(game) {
  const hasBids = game.negotiations.length > 0;
  const hasMany = report.games.length > 1 || report.unreadable.length > 0;
  const every = { overview, replay, ...(hasBids && { negotiations, properties }), audit };
  const compared = { comparison: () => comparison(report) };
  return hasMany ? { ...compared, ...every } : { ...every, ...(hasBids && compared) };
}

function navigation(views, current, index) {
  const tabs = Object.keys(views).map((view) => {
    const tab = link({ view }, view[0].toUpperCase() + view.slice(1));
    if (view === current) tab.ariaCurrent = "page";
    return tab;
  });
  const sources = report.games.slice(0, report.replays).map((game, place) => [place, game.source]);
  const choose = (game) =>
    go({ game, phase: "", pair: "", view: current === "comparison" ? "overview" : current });
  return sources.length > 1 ? [...tabs, chooser("Game", sources, index, choose)] : tabs;
}

async function show() {
  const [address, wanted] = [location.hash, route()];
  const index = Math.min(report.replays - 1, Math.max(0, parseInt(wanted.game) || 0));
  if (unpacked.index !== index) unpacked = { index, game: unpack(index + 1) };
  const game = await unpacked.game;
  if (address !== location.hash) return;
  game.chart = report.charts[game.map];
  const views = viewsOf(game);
  const view = Object.hasOwn(views, wanted.view ?? "") ? wanted.view : Object.keys(views)[0];
  const focused = document.activeElement.id;
  nav.replaceChildren(...navigation(views, view, index));
  main.replaceChildren(
    ...html("div", {}, views[view](game, cast(game.chart), wanted, report)).childNodes,
  );
  document.getElementById(focused)?.focus({ preventScroll: true });
  if (view !== shownView) scrollTo(0, 0);
  shownView = view;
  main.querySelector(".marked")?.scrollIntoView({ block: "center" });
}

addEventListener("hashchange", show);
addEventListener("keydown", ({ key, target, altKey, metaKey }) => {
  const button = { ArrowLeft: "previous", ArrowRight: "next" }[key];
  if (button && !altKey && !metaKey && target.tagName !== "SELECT")
    document.getElementById(button)?.click();
});
await show();
