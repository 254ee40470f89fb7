// Zooming and panning a frame on a canvas. A frame's coordinates have the centre of its first pixel at (0, 0).

const WHEEL_ZOOM = 0.0015;
const PIXELS_PER_LINE = 30;
const MOST_ZOOM = 24;
const DRAG_PIXELS = 5; // a hand moves a little in any click

export class Viewport {
  zoom = 1;
  left = 0;
  top = 0;
  /** The corners of a box that is being drawn, by dragging with Shift. */
  box = null;
  #size = { width: 1, height: 1 };
  #isFitted = true;

  /** `onClick` and `onPoint` get a place in the frame, and the event. That of a drawn box has its `size`. */
  constructor(canvas, { onMove, onClick, onPoint }) {
    Object.assign(this, { canvas, onMove });
    let pressed = null;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button === 0) pressed = { event, left: this.left, top: this.top };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!pressed || event.buttons !== 1) return onPoint(this.#place(event));
      const [right, down] = [event.clientX - pressed.event.clientX, event.clientY - pressed.event.clientY];
      pressed.dragged ||= Math.hypot(right, down) > DRAG_PIXELS;
      if (!pressed.dragged) return;
      if (!pressed.event.shiftKey) return this.#set(this.zoom, pressed.left + right, pressed.top + down);
      this.box = [pressed.event, event].map((corner) => this.#place(corner));
      onMove();
    });
    canvas.addEventListener("click", (event) => {
      const [from, to] = this.box ?? [];
      this.box = null;
      if (from) {
        const size = { width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) };
        onClick({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2, size }, pressed.event);
        onMove();
      } else if (!pressed?.dragged) onClick(this.#place(event), event);
    });
    canvas.oncontextmenu = (event) => {
      event.preventDefault();
      onClick(this.#place(event), event);
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1);
      this.zoomBy(Math.exp(-WHEEL_ZOOM * pixels), event.offsetX, event.offsetY);
    };
    new ResizeObserver(() => (this.#isFitted ? this.fit(this.#size) : onMove())).observe(canvas);
  }

  fit(size) {
    this.#size = size;
    this.#set(0, 0, 0);
  }

  centreOn({ x, y }, zoom) {
    this.#set(zoom, this.canvas.clientWidth / 2 - x * zoom, this.canvas.clientHeight / 2 - y * zoom);
  }

  zoomBy(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const grown = Math.min(factor, MOST_ZOOM / this.zoom);
    this.#set(this.zoom * grown, x - (x - this.left) * grown, y - (y - this.top) * grown);
  }

  /** The frame's pixels that are in view. */
  get region() {
    const across = (from, span, most) =>
      [from, from + span].map((at) => Math.min(Math.max(at / this.zoom, 0), most));
    const [left, right] = across(-this.left, this.canvas.clientWidth, this.#size.width);
    const [top, bottom] = across(-this.top, this.canvas.clientHeight, this.#size.height);
    return {
      left: Math.floor(left),
      top: Math.floor(top),
      right: Math.ceil(right),
      bottom: Math.ceil(bottom),
    };
  }

  toCanvas(x, y) {
    return [this.left + (x + 0.5) * this.zoom, this.top + (y + 0.5) * this.zoom];
  }

  #place(event) {
    const corner = this.canvas.getBoundingClientRect();
    const [x, y] = [event.clientX - corner.left, event.clientY - corner.top];
    return { x: (x - this.left) / this.zoom - 0.5, y: (y - this.top) / this.zoom - 0.5 };
  }

  /** The frame cannot be made smaller than fits, nor be moved out of sight. */
  #set(zoom, left, top) {
    const { clientWidth, clientHeight } = this.canvas;
    const fitting = Math.min(clientWidth / this.#size.width, clientHeight / this.#size.height);
    this.#isFitted = zoom <= fitting;
    this.zoom = Math.max(zoom, fitting);
    const within = (offset, spare) => (spare > 0 ? spare / 2 : Math.min(Math.max(offset, spare), 0));
    this.left = within(left, clientWidth - this.#size.width * this.zoom);
    this.top = within(top, clientHeight - this.#size.height * this.zoom);
    this.onMove();
  }
}
