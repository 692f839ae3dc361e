// Requests to the server. A refusal is shown to the person, and the request then gives undefined.

import { h, toast } from "./dom.js";

async function send(path, { token, body, method = body ? "POST" : "GET" }) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${encodeURIComponent(token)}`;
  const response = await fetch(`/api/${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
  }).catch(() => toast("The server cannot be reached, so that was not sent."));
  if (!response || response.ok) return response;
  const refusal = await response
    .json()
    .catch(() => ({ error: `the server answered ${response.status} ${response.statusText}` }));
  return toast(refusal.error);
}

export async function request(path, options = {}) {
  const response = await send(path, options);
  return response && ((await response.json()) ?? {});
}

export async function download(path, token) {
  const response = await send(path, { token });
  if (!response) return;
  const [, name] = response.headers.get("Content-Disposition").match(/filename="(.*)"/);
  h("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
}

const REFUSED = 4000;

/** Follows a seat's stream for good. Each connection starts again from the whole game. */
export function follow(token, { onNews, onTrouble }) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/seat/stream`);
  let isFirst = true;
  socket.onopen = () => socket.send(token);
  socket.onmessage = ({ data }) => {
    onNews(JSON.parse(data), isFirst);
    isFirst = false;
  };
  socket.onclose = ({ code, reason }) => {
    onTrouble(code === REFUSED ? reason : "The connection is lost. Trying again…");
    if (code !== REFUSED) setTimeout(follow, 1000, token, { onNews, onTrouble });
  };
}
