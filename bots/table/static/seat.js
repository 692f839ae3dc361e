// A seat's page: follows the game, and redraws whenever it or the person changes something.

import { follow, request } from "./api.js";
import { renderDeals } from "./deals.js";
import { $, button, capitalised, fill, h, stored } from "./dom.js";
import { renderHeader, step } from "./header.js";
import { renderOrders, setUpOrders } from "./orders.js";
import { pickByKey } from "./picker.js";
import { renderPowers } from "./powers.js";
import { renderStage, setUpStage } from "./stage.js";
import { breaches, game, me, onUpdate, others, token, ui, update } from "./state.js";
import { openConversation, renderTalk, setUpTalk, unread } from "./talk.js";
import { nameOf, phaseName } from "./words.js";

const PANELS = { orders: renderOrders, talk: renderTalk, deals: renderDeals, powers: renderPowers };
const phasesSeen = stored(`gbdi phases ${token.slice(0, 8)}`, null);

function openTab(tab) {
  if (tab !== "talk") return update({ tab, draft: null, picked: {}, pointed: null });
  const isElsewhere = ui.tab !== "talk" && !unread(ui.partner);
  return openConversation((isElsewhere && others().find(unread)) || ui.partner);
}

function render() {
  $("table").dataset.tab = ui.tab;
  $("table").classList.toggle("is-building", Boolean(ui.draft));
  $("table").classList.toggle("is-picking", Boolean(ui.picked.province));
  for (const tab in PANELS) $(`${tab}-panel`).hidden = tab !== ui.tab;
  PANELS[ui.tab]();
  renderHeader();
  renderStage();
  const news = others().reduce((sum, power) => sum + unread(power), 0);
  const badges = {
    talk: news > 0 && h("span.badge", news),
    deals: breaches().length > 0 && h("span.badge.bad", "!"),
  };
  const label = (tab) => (tab === "orders" && ui.past !== null ? "Results" : capitalised(tab));
  const tabs = Object.keys(PANELS).map((tab) =>
    button([label(tab), " ", badges[tab]], () => openTab(tab), { "aria-current": tab === ui.tab }),
  );
  fill($("tabs"), tabs);
  document.title = `${news ? `(${news}) ` : ""}${nameOf(me())}, ${phaseName(game.board.phase)}`;
}

function onKey(event) {
  if (event.key === "Escape") return update(ui.picked.province ? { picked: {} } : { past: null });
  if (event.target.matches("textarea, select") || event.ctrlKey || event.metaKey || event.altKey)
    return;
  if (event.key === "ArrowLeft") step(-1);
  else if (event.key === "ArrowRight") step(1);
  else pickByKey(event.key.toLowerCase());
}

async function setUp() {
  game.chart = await request(`charts/${game.setup.map}`);
  ui.partner = others()[0];
  $("table").hidden = false;
  setUpStage();
  setUpOrders();
  setUpTalk();
  onUpdate(render);
  addEventListener("keydown", onKey);
  addEventListener("visibilitychange", render);
  setInterval(renderHeader, 500);
  render();
}

function onNews({ history = [], entries = [], now, ...parts }, isFirst) {
  const isNew = !game.setup;
  const known = isNew ? (phasesSeen.get() ?? history.length) : game.history.length;
  Object.assign(game, parts, {
    history: isFirst ? history : [...game.history, ...history],
    entries: isFirst ? entries : [...game.entries, ...entries],
    skew: now - Date.now() / 1000,
  });
  $("notice").hidden = true;
  if (isNew || game.history.length > known) phasesSeen.set(game.history.length);
  if (isNew) setUp();
  update(game.history.length > known ? afterPhases(known) : {});
}

/** New results come first. Those of moves stay on show while others' retreats and builds go by. */
function afterPhases(known) {
  const moves = game.history.findLastIndex(({ name }) => name.endsWith("M"));
  return {
    past: moves >= known ? moves : (ui.past ?? known),
    tab: $("talk-text").value ? ui.tab : "orders",
    picked: {},
    draft: null,
    suggestions: [],
    refused: [],
    cautioned: null,
  };
}

function onTrouble(text) {
  Object.assign($("notice"), { hidden: false, textContent: capitalised(text) });
}

window.onhashchange = () => location.reload();
follow(token, { onNews, onTrouble });
