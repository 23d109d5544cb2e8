// Which part of the map is on the canvas, and moving it by mouse or by touch.

const MOST_ZOOM = 40;
const CLICK_PIXELS = 5; // a pointer that moves further is dragging

class Viewport {
  #pointers = new Map();
  #dragged = 0;

  constructor(canvas, floor, { onChange, onClick, onPan }) {
    const [width, depth] = [floor.columns * floor.spacing, floor.rows * floor.spacing];
    Object.assign(this, { canvas, width, depth, onChange, onPan, zoom: 1 });
    this.middle = { x: floor.x + width / 2, y: floor.y + depth / 2 };
    this.centre = { ...this.middle };
    new ResizeObserver(onChange).observe(canvas);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 500)), event.offsetX, event.offsetY);
    });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#dragged = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener("pointerup", (event) => {
      if (this.#pointers.delete(event.pointerId) && this.#dragged < CLICK_PIXELS) onClick([event.offsetX, event.offsetY]);
    });
  }

  // From map units to CSS pixels. The map takes a quarter turn if it then shows far larger.
  get matrix() {
    const { clientWidth, clientHeight } = this.canvas;
    const fitting = (across, down) => 0.96 * Math.min(clientWidth / across, clientHeight / down);
    const [upright, turned] = [fitting(this.width, this.depth), fitting(this.depth, this.width)];
    const isTurned = turned > 1.2 * upright;
    const scale = (isTurned ? turned : upright) * this.zoom;
    return new DOMMatrix()
      .translate(clientWidth / 2, clientHeight / 2)
      .rotate(isTurned ? 90 : 0)
      .scale(scale, -scale)
      .translate(-this.centre.x, -this.centre.y);
  }

  fit() {
    [this.zoom, this.centre] = [1, { ...this.middle }];
    this.onChange();
  }

  zoomBy(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const held = this.#onMap(x, y);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), MOST_ZOOM);
    this.#put(held, x, y);
  }

  #onMap(x, y) {
    return this.matrix.inverse().transformPoint({ x, y });
  }

  #put(point, x, y) {
    const under = this.#onMap(x, y);
    this.centre = { x: this.centre.x + point.x - under.x, y: this.centre.y + point.y - under.y };
    this.onChange();
  }

  #move({ pointerId, offsetX: x, offsetY: y }) {
    const last = this.#pointers.get(pointerId);
    if (!last) return;
    this.#pointers.set(pointerId, [x, y]);
    this.#dragged += Math.hypot(x - last[0], y - last[1]);
    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const apart = ([fromX, fromY]) => Math.max(Math.hypot(fromX - other[0], fromY - other[1]), 1);
      this.zoomBy(apart([x, y]) / apart(last), ...other);
    } else if (this.#dragged >= CLICK_PIXELS) {
      this.onPan();
      this.#put(this.#onMap(...last), x, y);
    }
  }
}
