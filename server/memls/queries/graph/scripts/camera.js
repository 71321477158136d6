// Panning and zooming, by pointer, wheel and keyboard.

const MOST_PIXELS_PER_UNIT = 150;
const DRAG_THRESHOLD = 4;
const KEY_STEPS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const KEY_ZOOMS = { "+": 1.3, "=": 1.3, "-": 1 / 1.3 };

class Camera {
  /** The point of the layout that is in the middle of the surface, and the pixels to one unit. */
  view = { x: 0, y: 0, scale: 1 };
  leastScale = 0;

  constructor(surface, onMove) {
    this.surface = surface;
    this.onMove = onMove;
    surface.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    surface.addEventListener("pointerdown", (event) => event.button === 0 && this.drag(event));
    surface.addEventListener("keydown", (event) => this.key(event));
  }

  /** The view in which all of `bounds` is in sight, with room for labels around it. */
  fitting({ left, right, top, bottom }) {
    const across = Math.max(50, this.surface.clientWidth - 40) / (right - left);
    const down = Math.max(50, this.surface.clientHeight - 56) / (bottom - top);
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale: Math.min(MOST_PIXELS_PER_UNIT, across, down) };
  }

  /** Where on the surface the layout's origin is. */
  get origin() {
    const { x, y, scale } = this.view;
    return { left: this.surface.clientWidth / 2 - x * scale, top: this.surface.clientHeight / 2 - y * scale };
  }

  /** The point of the layout under the pointer. */
  pointAt(event) {
    const [box, { left, top }, { scale }] = [this.surface.getBoundingClientRect(), this.origin, this.view];
    return { x: (event.clientX - box.left - left) / scale, y: (event.clientY - box.top - top) / scale };
  }

  moveTo(view) {
    this.view = view;
    this.onMove(view);
  }

  pan(across, down) {
    const { x, y, scale } = this.view;
    this.moveTo({ x: x - across / scale, y: y - down / scale, scale });
  }

  zoom(factor, fixed) {
    const scale = Math.max(this.leastScale, Math.min(MOST_PIXELS_PER_UNIT, this.view.scale * factor));
    const part = this.view.scale / scale;
    this.moveTo({ x: fixed.x + (this.view.x - fixed.x) * part, y: fixed.y + (this.view.y - fixed.y) * part, scale });
  }

  wheel(event) {
    event.preventDefault();
    // A wheel may count lines. A pinch arrives as small steps with Ctrl.
    const speed = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
    this.zoom(2 ** (-event.deltaY * speed), this.pointAt(event));
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in KEY_STEPS) this.pan(...KEY_STEPS[event.key]);
    if (event.key in KEY_ZOOMS) this.zoom(KEY_ZOOMS[event.key], this.view);
  }

  drag(start) {
    const ended = new AbortController();
    const { signal } = ended;
    let last = start;
    const move = (event) => {
      const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (event.pointerId !== start.pointerId || (last === start && Math.hypot(across, down) < DRAG_THRESHOLD)) return;
      // The click that ends a drag then goes to the surface, and so opens no note.
      this.surface.setPointerCapture(event.pointerId);
      last = event;
      this.pan(across, down);
    };
    addEventListener("pointermove", move, { signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => ended.abort(), { signal });
  }
}
