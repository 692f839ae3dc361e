// Zooming and panning the map, by wheel, drag, pinch or button.

const CLOSEST = 6;
const DRAG_PIXELS = 6;

export class Zoom {
  #svg;
  #whole;
  #scale = 1;
  #centre;
  #pointers = new Map();
  #travelled = 0;

  /** `onTap` gets the element under a click that was not the end of a drag. */
  constructor(svg, onTap) {
    const { x, y, width, height } = svg.viewBox.baseVal;
    this.#svg = svg;
    this.#whole = { x, y, width, height };
    this.#centre = { x: x + width / 2, y: y + height / 2 };
    svg.onclick = (event) => this.#travelled < DRAG_PIXELS && onTap(event.target);
    svg.onpointerdown = (event) => {
      if (!this.#pointers.size) this.#travelled = 0;
      this.#pointers.set(event.pointerId, event);
    };
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
    svg.onwheel = (event) => {
      event.preventDefault();
      this.by(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 500)), event);
    };
    new ResizeObserver(() => this.#apply()).observe(svg.parentElement);
  }

  /** Zooms about a pointer's place, or else about the middle. */
  by(factor, pointer) {
    const scale = Math.min(CLOSEST, Math.max(1, this.#scale * factor));
    const toMap = this.#svg.getScreenCTM().inverse();
    const fixed = pointer
      ? new DOMPoint(pointer.clientX, pointer.clientY).matrixTransform(toMap)
      : this.#centre;
    for (const axis of "xy")
      this.#centre[axis] += (fixed[axis] - this.#centre[axis]) * (1 - this.#scale / scale);
    this.#scale = scale;
    this.#apply();
  }

  /** Centres the view on some points, at a scale if one is given. */
  show(points, scale = this.#scale) {
    if (!points.length) return;
    const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
    this.#centre = { x: middle(points.map(([x]) => x)), y: middle(points.map(([, y]) => y)) };
    this.#scale = scale;
    this.#apply();
  }

  /** Pans only if one of the points is out of view. */
  reveal(points) {
    const { x, y, width, height } = this.#svg.viewBox.baseVal;
    if (points.some(([a, b]) => a < x || a > x + width || b < y || b > y + height))
      this.show(points);
  }

  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    this.#pointers.set(event.pointerId, event);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    this.#travelled += Math.hypot(right, down);
    if (this.#travelled < DRAG_PIXELS) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = (pointer) =>
        Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY);
      this.by(gap(event) / (gap(last) || 1), other);
    } else {
      const pixels = this.#svg.getScreenCTM().a;
      this.#centre = { x: this.#centre.x - right / pixels, y: this.#centre.y - down / pixels };
      this.#apply();
    }
  }

  #apply() {
    const [frame, whole] = [this.#svg.getBoundingClientRect(), this.#whole];
    if (!frame.width || !frame.height) return;
    const perPixel = Math.max(whole.width / frame.width, whole.height / frame.height) / this.#scale;
    const view = {};
    for (const [axis, side] of [
      ["x", "width"],
      ["y", "height"],
    ]) {
      view[side] = frame[side] * perPixel;
      const [middle, slack] = [
        whole[axis] + whole[side] / 2,
        Math.max(0, whole[side] - view[side]) / 2,
      ];
      this.#centre[axis] = Math.min(middle + slack, Math.max(middle - slack, this.#centre[axis]));
      view[axis] = this.#centre[axis] - view[side] / 2;
    }
    this.#svg.setAttribute("viewBox", `${view.x} ${view.y} ${view.width} ${view.height}`);
  }
}
