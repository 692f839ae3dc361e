// Draws a game on one of the engine's maps. It imports nothing and needs no style sheet.
//
//   const map = new GameMap(element, chart);   // a Chart from bots.atlas
//   map.show({ state, orders, results });      // a phase in the engine's saved-game layout
//   map.sketch([{ order: "A PAR - BUR", colour: "teal" }, { zone: "ENG", colour: "teal" }]);

const INK = "#23201b";
const FAILED = "#c4161c";
const SHAPES = {
  A: "M-.4 -.36 Q0 -.52 .4 -.36 V.04 Q.4 .34 0 .52 Q-.4 .34 -.4 .04 Z",
  F: "M-.58 .12 H-.36 L.04 -.56 L.38 .12 H.58 L.34 .44 H-.34 Z",
};

/** Takes apart an order in the engine's spelling, such as `F NTH C A LON - NWY`. */
export function parseOrder(text) {
  const [kind, place, action = "H", ...rest] = text.split(" ");
  const helps = action === "S" || action === "C";
  return {
    text,
    unit: `${kind} ${place}`,
    action,
    target: helps ? `${rest[0]} ${rest[1]}` : "",
    destination: (helps ? rest[3] : rest[0]) ?? "",
    via: rest.includes("VIA"),
  };
}

/** The province of a unit or a coast: `SPA` for `F SPA/NC` and for `SPA/NC`. */
export const provinceOf = (unitOrPlace) => placeOf(unitOrPlace).slice(0, 3);
const placeOf = (unitOrPlace) => unitOrPlace.split(" ").at(-1);

function shape(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent.append(element);
  return element;
}

const between = ([x, y], [toX, toY], part) => [x + (toX - x) * part, y + (toY - y) * part];
const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);
const towards = (from, to, length) => between(from, to, length / (distance(from, to) || 1));
const tint = (colour, percent, base) => `color-mix(in srgb, ${colour} ${percent}%, ${base})`;

export class GameMap {
  #chart;
  #size;
  #layers = {};
  #dislodged = new Set();

  constructor(parent, chart) {
    this.#chart = chart;
    this.#size = chart.unit_size;
    parent.insertAdjacentHTML("beforeend", chart.svg);
    this.svg = parent.lastElementChild;
    const [ground, labels] = this.svg.children;
    this.svg.setAttribute("font-family", "system-ui, sans-serif");
    ground.setAttribute("stroke-width", this.#size / 32);
    labels.setAttribute("fill", "#57534a");
    labels.setAttribute("pointer-events", "none");
    for (const name of ["zones", "highlights", "centres", "orders", "units", "sketch"]) {
      this.#layers[name] = shape(this.svg, "g", {
        class: name,
        "pointer-events": name === "units" ? "auto" : "none",
        "stroke-linejoin": "round",
      });
    }
    for (const province of this.#provinces()) {
      shape(province, "title").textContent = chart.names[province.dataset.province];
    }
  }

  /** Draws a phase's position, and any orders with their results. */
  show({ state, orders = {}, results = {} }) {
    const units = Object.values(state.units).flat();
    this.#dislodged = new Set(units.filter((unit) => unit[0] === "*").map((unit) => unit.slice(1)));
    this.#paintLand(state);
    this.#cleared("units");
    for (const [power, own] of Object.entries(state.units)) {
      for (const unit of own) this.#drawUnit(unit, power);
    }
    const layer = this.#cleared("orders");
    for (const power of Object.keys({ ...state.units, ...orders })) {
      const given = (orders[power] ?? []).filter((text) => text !== "WAIVE").map(parseOrder);
      // A unit without orders holds, which is worth drawing if it failed to.
      const ousted = (state.units[power] ?? [])
        .filter((unit) => results[unit]?.includes("dislodged"))
        .filter((unit) => given.every((order) => order.unit !== unit));
      for (const order of [...given, ...ousted.map(parseOrder)]) {
        const remarks = (results[order.unit] ?? []).filter(Boolean);
        const failed = order.action !== "D" && remarks.length > 0;
        this.#drawOrder(layer, order, this.#chart.colours[power], failed);
      }
    }
  }

  /**
   * Lays marks over the map, in place of the last ones. A mark has a `colour`, and either a `zone`
   * (a province, which is shaded) or an `order`, which is struck out if it is `crossed`.
   */
  sketch(marks) {
    const [zones, layer] = [this.#cleared("zones"), this.#cleared("sketch")];
    for (const { zone, order, colour, crossed } of marks) {
      if (zone) this.#outline(zones, zone, colour, 0.3);
      else this.#drawOrder(layer, parseOrder(order), colour, crossed);
    }
  }

  /** Outlines provinces, given as `{ PAR: colour }`, in place of the last ones. */
  highlight(colours) {
    const layer = this.#cleared("highlights");
    for (const [name, colour] of Object.entries(colours)) this.#outline(layer, name, colour, 0.28);
  }

  #provinces(name) {
    return this.svg.firstChild.querySelectorAll(`[data-province${name ? `="${name}"` : ""}]`);
  }

  #cleared(name) {
    this.#layers[name].replaceChildren();
    return this.#layers[name];
  }

  #paintLand({ centers, influence = {} }) {
    const holders = (lists) =>
      new Map(Object.entries(lists).flatMap(([power, own]) => own.map((name) => [name, power])));
    const [owners, visitors] = [holders(centers), holders(influence)];
    const { colours, centres } = this.#chart;
    for (const province of this.#provinces()) {
      const { province: name, land } = province.dataset;
      const colour = colours[(name in centres ? owners : visitors).get(name)];
      if (land) province.style.fill = colour ? tint(colour, name in centres ? 38 : 18, land) : land;
    }
    const layer = this.#cleared("centres");
    for (const [name, [cx, cy]] of Object.entries(centres)) {
      const fill = colours[owners.get(name)] ?? "white";
      const stroke = { stroke: INK, "stroke-width": this.#size / 20 };
      shape(layer, "circle", { cx, cy, r: this.#size / 5.5, fill, ...stroke });
    }
  }

  #outline(layer, name, colour, opacity) {
    const group = shape(layer, "g", {
      "data-outline": name,
      transform: this.svg.firstChild.getAttribute("transform") ?? "",
      fill: colour,
      "fill-opacity": opacity,
      stroke: colour,
      "stroke-width": this.#size / 11,
    });
    for (const province of this.#provinces(name)) {
      const copy = group.appendChild(province.cloneNode(true));
      for (const part of [copy, ...copy.children]) {
        part.style.fill = "";
        for (const key of ["fill", "stroke", "data-province"]) part.removeAttribute(key);
      }
    }
  }

  /** A dislodged unit stands aside from the one that took its place. */
  #spot(unitOrPlace, isDislodged = false) {
    const [x, y] = this.#chart.spots[placeOf(unitOrPlace)];
    const aside = isDislodged ? this.#size * 0.62 : 0;
    return [x - aside, y - aside - this.#size * 0.08];
  }

  #token(layer, unit, at, fill, stroke) {
    const token = shape(layer, "g", { transform: `translate(${at}) scale(${this.#size * 1.05})` });
    shape(token, "path", { d: SHAPES[unit[0]], fill, stroke: INK, "stroke-width": 0.15 });
    shape(token, "path", { d: SHAPES[unit[0]], fill, stroke, "stroke-width": 0.08 });
    // Browsers round tiny font sizes, so the letter is set large and scaled down.
    const letter = shape(token, "text", {
      transform: `translate(0 ${unit[0] === "A" ? 0.19 : 0.3}) scale(.01)`,
      fill: "white",
      "font-size": 50,
      "font-weight": 700,
      "text-anchor": "middle",
    });
    letter.textContent = unit[0];
    return token;
  }

  #drawUnit(listed, power) {
    const [isDislodged, unit] = [listed[0] === "*", listed.replace("*", "")];
    const [at, layer] = [this.#spot(unit, isDislodged), this.#layers.units];
    const rim = isDislodged ? "#ff4a3d" : "white";
    const token = this.#token(layer, unit, at, this.#chart.colours[power], rim);
    Object.assign(token.dataset, { province: provinceOf(unit), unit: listed });
    const { [power]: owner, [placeOf(unit)]: place } = this.#chart.names;
    const kind = `${isDislodged ? "dislodged " : ""}${unit[0] === "A" ? "army" : "fleet"}`;
    shape(token, "title").textContent = `${owner}: ${kind} in ${place}`;
  }

  #drawOrder(layer, order, colour, failed) {
    const { unit, action, target, destination } = order;
    const group = shape(layer, "g", { "data-order": order.text, fill: "none" });
    const size = this.#size;
    const from = this.#spot(unit, "RD".includes(action) && this.#dislodged.has(unit));
    const pen = { group, colour, opacity: failed ? 0.55 : 1 };
    let middle = [from[0] + size * 0.55, from[1] - size * 0.55];
    if (action === "H") {
      this.#ring(pen, from, 0.74);
    } else if (action === "B") {
      this.#ring({ ...pen, dashes: [0.2, 0.14] }, from, 0.8);
      this.#token(group, unit, from, colour, "white").setAttribute("opacity", 0.8);
    } else if (action === "D") {
      this.#cross(group, from, 0.62);
    } else if (!target) {
      middle = this.#arrow(pen, from, this.#spot(destination), order.via ? 0.18 : 0);
    } else {
      const dashes = action === "S" ? [0.2, 0.16] : [0.04, 0.2];
      middle = this.#help({ ...pen, dashes }, from, target, destination, action === "C");
    }
    if (failed) this.#cross(group, middle, 0.2);
  }

  /** A line to the unit that is helped, or to its arrow. Returns the line's middle. */
  #help(pen, from, target, destination, isConvoy) {
    const [helped, size] = [this.#spot(target), this.#size];
    const start = (to) => towards(from, to, size * 0.5);
    if (!destination) {
      const end = towards(helped, from, size * 0.86);
      this.#line(pen, `M${start(end)} L${end}`);
      this.#ring(pen, helped, 0.86);
      return between(from, end, 0.6);
    }
    const goal = this.#spot(destination);
    const end = isConvoy ? this.#bend(helped, goal, 0.09) : between(helped, goal, 0.62);
    this.#line(pen, `M${start(end)} L${end}`);
    // The helped move is hinted at, for its owner's order may be unknown or different.
    const hint = { stroke: pen.colour, "stroke-width": size / 20, opacity: 0.5 };
    if (!isConvoy)
      shape(pen.group, "path", { d: `M${towards(helped, goal, size / 2)} L${end}`, ...hint });
    const ahead = towards(end, goal, Math.min(size * 0.6, distance(end, goal) / 2));
    this.#head(pen, end, ahead, 0.3);
    return between(from, end, 0.6);
  }

  #bend(from, to, curve) {
    const [x, y] = between(from, to, 0.5);
    return [x + (to[1] - from[1]) * curve, y - (to[0] - from[0]) * curve];
  }

  /** Returns a point on the arrow, near its head. */
  #arrow(pen, from, to, curve) {
    const [control, size] = [this.#bend(from, to, curve), this.#size];
    const gap = Math.min(size * 0.5, distance(from, to) / 5);
    const tip = towards(to, control, gap);
    const neck = towards(to, control, gap + size * 0.4);
    this.#line(pen, `M${towards(from, control, gap)} Q${control} ${neck}`, 0.15);
    this.#head(pen, control, tip, 0.5);
    return between(between(from, control, 0.55), between(control, to, 0.55), 0.55);
  }

  #head({ group, colour, opacity }, from, tip, length) {
    const angle = (Math.atan2(tip[1] - from[1], tip[0] - from[0]) * 180) / Math.PI;
    shape(group, "path", {
      d: "M0 0 L-1 .48 L-1 -.48 Z",
      transform: `translate(${tip}) rotate(${angle}) scale(${length * this.#size})`,
      fill: colour,
      stroke: "white",
      "stroke-width": 0.12,
      "paint-order": "stroke",
      opacity,
    });
  }

  #ring(pen, [x, y], radius) {
    const r = radius * this.#size;
    this.#line(
      pen,
      `M${x - r} ${y} a${r} ${r} 0 1 0 ${2 * r} 0 a${r} ${r} 0 1 0 ${-2 * r} 0`,
      0.08,
    );
  }

  #cross(group, [x, y], radius) {
    const r = radius * this.#size;
    const d = `M${x - r} ${y - r} l${2 * r} ${2 * r} m0 ${-2 * r} l${-2 * r} ${2 * r}`;
    this.#line({ group, colour: FAILED, opacity: 1 }, d, 0.13);
  }

  /** A white edge keeps a line readable on its own power's colour. */
  #line({ group, colour, opacity, dashes = [] }, d, width = 0.11) {
    const size = this.#size;
    const line = { d, opacity, "stroke-linecap": "round" };
    if (dashes.length) line["stroke-dasharray"] = dashes.map((length) => length * size);
    shape(group, "path", { ...line, stroke: "white", "stroke-width": (width + 0.07) * size });
    shape(group, "path", { ...line, stroke: colour, "stroke-width": width * size });
  }
}
