// Building the page. Strings only ever become text nodes, so nobody's words can become markup.

export const $ = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("button.primary", { onclick }, "Send")`. The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "is")
      element.classList.add(...Object.keys(value).filter((key) => value[key]));
    else if (name === "colour") element.style.setProperty("--colour", value);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/** `choices` are pairs of a value and its label. */
export const select = (label, choices, chosen, onchange) =>
  h(
    "select",
    { "aria-label": label, onchange: (event) => onchange(event.target.value) },
    choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

const FOCUSABLE = "button, select, a";

/** Replaces only the children that differ, so that an update steals neither a click nor the focus. */
export function fill(parent, ...children) {
  const wanted = present(children);
  const focused = [...parent.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  wanted.forEach((child, index) => {
    const old = parent.children[index];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > wanted.length) parent.lastElementChild.remove();
  if (focused >= 0 && !parent.contains(document.activeElement)) {
    const controls = parent.querySelectorAll(FOCUSABLE);
    controls[Math.min(focused, controls.length - 1)]?.focus({ preventScroll: true });
  }
}

/** Enter sends, and Shift+Enter starts a line. `send` returns the text to leave in the field. */
export function onSend(field, send) {
  field.form.onsubmit = async (event) => {
    event.preventDefault();
    const text = field.value;
    if (!text.trim()) return;
    field.value = "";
    const left = await send(text);
    field.value ||= left;
  };
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    field.form.requestSubmit();
  };
}

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

let toastTimer;
export function toast(text) {
  $("toast").textContent = capitalised(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), 3000 + 40 * text.length);
}

/** A value that this browser remembers, if it is allowed to. */
export function stored(key, fallback) {
  let value = fallback;
  const attempt = (action) => {
    try {
      action();
    } catch {}
    return value;
  };
  return {
    get: () => attempt(() => (value = JSON.parse(localStorage[key]))),
    set: (next) => attempt(() => (localStorage[key] = JSON.stringify((value = next)))),
  };
}
