// The lobby: making a game, and finding the links to its seats.

import { download, request } from "./api.js";
import { $, button, capitalised, fill, h, stored, toast } from "./dom.js";

const PERSON = "person";
const MAP_NAMES = { standard: "Classic", ancmed: "Ancient Mediterranean" };
const secret = stored("gbdi secret", "");
const madeHere = stored("gbdi games", []);
const choices = await request("choices");

const titled = (name) => capitalised(name.toLowerCase());

function mapName(name) {
  const [base, ...variant] = name.split("_");
  const title = MAP_NAMES[base] ?? titled(base);
  return variant.length
    ? `${title}: ${variant.map((w) => (w === "of" ? w : titled(w))).join(" ")}`
    : title;
}

function seatRow(power, isPerson) {
  const group = (label, negotiates) =>
    h(
      "optgroup",
      { label },
      choices.players
        .filter((player) => player.negotiates === negotiates)
        .map(({ label, about }) =>
          h("option", { value: label }, about ? `${label}: ${about}` : label),
        ),
    );
  const player = h(
    "select",
    { "aria-label": `Player of ${titled(power)}` },
    h("option", { value: PERSON }, "A person"),
    group("Bots that negotiate", true),
    group("Other bots", false),
  );
  const efforts = choices.efforts.map((effort) => h("option", effort));
  const effort = h("select", { "aria-label": `Effort of ${titled(power)}` }, efforts);
  const row = h("div.seat", { "data-power": power }, h("span", titled(power)), player, effort);
  player.onchange = () => row.classList.toggle("is-person", player.value === PERSON);
  player.selectedIndex = isPerson ? 0 : 1;
  player.onchange();
  return row;
}

function showMap() {
  const { powers, first_year, until } = choices.maps[$("map").value];
  let own = powers.includes("FRANCE") ? "FRANCE" : powers[0];
  const rowOf = (power) => $("seats").children[powers.indexOf(power)];
  $("seats").replaceChildren(...powers.map((power) => seatRow(power, power === own)));
  $("own").replaceChildren(
    ...powers.map((power) => new Option(titled(power), power, false, power === own)),
  );
  $("own").onchange = () => {
    rowOf(own).replaceWith(seatRow(own, false));
    own = $("own").value;
    rowOf(own).replaceWith(seatRow(own, true));
  };
  Object.assign($("until"), { min: first_year, value: until });
}

function linkRow([power, token]) {
  const link = `${choices.origin ?? location.origin}/seat#${token}`;
  const field = h("input.grow", {
    value: link,
    readonly: true,
    "aria-label": `${titled(power)}'s link`,
  });
  const copy = () => {
    field.select();
    navigator.clipboard?.writeText(link).then(() => toast(`${titled(power)}'s link is copied.`));
  };
  const open = h("a.button.primary", { href: link, "aria-label": `Play ${titled(power)}` }, "Play");
  return h("div.row.link", h("strong", titled(power)), field, button("Copy", copy), open);
}

function gameCard({ number, map, phase, is_over, tokens }, isHost) {
  const remove = async () => {
    if (isHost) {
      if (!confirm(`Delete game ${number} for everyone?`)) return;
      await request(`games/${number}`, { token: secret.get(), method: "DELETE" });
    }
    madeHere.set(madeHere.get().filter((game) => game.number !== number));
    showGames();
  };
  const links = Object.entries(tokens);
  return h(
    "article.card",
    h(
      "div.row",
      h("h2.grow", `Game ${number}: ${mapName(map)}`),
      isHost && h("span.quiet", is_over ? "Over" : `Year ${Number(phase.slice(1, 5))}`),
      isHost &&
        is_over &&
        button("Full record", () => download(`games/${number}/record`, secret.get())),
      button(isHost ? "Delete" : "Forget", remove),
    ),
    links.length > 1 &&
      h("p.quiet", "Send each person only their own link: it is the key to their seat."),
    links.map(linkRow),
  );
}

/** The host sees every game. Anyone else sees those made in this browser. */
async function showGames() {
  const every = secret.get() && (await request("games", { token: secret.get() }));
  $("secret-field").hidden = Boolean(every) || !choices.origin;
  if (!every) secret.set("");
  fill(
    $("games"),
    [...(every || madeHere.get())].reverse().map((game) => gameCard(game, Boolean(every))),
  );
}

async function create(event) {
  event.preventDefault();
  const seats = [...$("seats").children].map((row) => {
    const [player, effort] = row.querySelectorAll("select");
    return [row.dataset.power, { player: player.value, effort: effort.value }];
  });
  const body = {
    map: $("map").value,
    seats: Object.fromEntries(seats),
    phase_seconds: Number($("deadline").value) || null,
    until: Number($("until").value),
  };
  // The whole of the host's link will do for the secret.
  const token = $("secret").value.trim().split("#").at(-1) || secret.get();
  event.submitter.disabled = true;
  const game = await request("games", { token, body });
  event.submitter.disabled = false;
  if (!game) return;
  secret.set(token);
  madeHere.set([...madeHere.get(), game]);
  const tokens = Object.values(game.tokens);
  if (tokens.length === 1) return location.assign(`/seat#${tokens[0]}`);
  await showGames();
  $("games").querySelector("input").focus();
}

function takeSecret() {
  if (location.hash) secret.set(location.hash.slice(1));
  history.replaceState(null, "", "/");
  showGames();
}

const names = Object.keys(choices.maps).sort(
  (a, b) => b.startsWith("standard") - a.startsWith("standard"),
);
fill(
  $("map"),
  names.map((name) => h("option", { value: name }, mapName(name))),
);
$("map").onchange = showMap;
$("new-game").onsubmit = create;
window.onhashchange = takeSecret;
showMap();
takeSecret();
