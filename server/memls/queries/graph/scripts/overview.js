// The whole store, grouped by topic.

/** With more lines than this in sight, the ties between topics are drawn instead. */
const MOST_LINES = 300;

class Overview {
  section = byId("overview");
  painter = new Painter(this.section.querySelector("canvas"));
  pointed = null;

  constructor(actions) {
    this.camera = new Camera(this.section, (view) => {
      this.isMoved = true;
      actions.remember({ view });
      this.redraw();
    });
    const zoomTo = (topic) => this.camera.moveTo(this.camera.fitting(boundsOf([topic])));
    this.labels = new Labels(byId("labels"), actions, zoomTo);
    const layer = byId("labels");
    const noteUnder = (event) => (event.target === layer ? this.noteNear(this.camera.pointAt(event)) : null);
    layer.onpointermove = (event) => {
      if (event.target === layer) actions.point(noteUnder(event));
    };
    layer.onpointerleave = () => actions.point(null);
    layer.onclick = layer.oncontextmenu = (event) => {
      const note = noteUnder(event);
      if (note) choose(event, note, actions);
    };
  }

  /** Without a `view`, everything is kept in sight, whatever the size of the window. */
  show(shown, { view }) {
    this.layout = layOut(shown);
    // What needs attention is named first, then the best connected of each topic in turn.
    this.byPriority = this.layout.spots.toSorted(
      (one, other) => isUrgent(other.note) - isUrgent(one.note) || one.place - other.place,
    );
    this.isMoved = Boolean(view);
    this.camera.view = view ?? this.camera.view;
    this.labelledScale = this.pointed = null;
    this.draw();
  }

  point(note) {
    if (note === this.pointed) return;
    this.pointed = note;
    this.labels.layer.title = note?.title ?? "";
    this.section.classList.toggle("pointing", note !== null);
    this.redraw();
  }

  noteNear({ x, y }) {
    let [nearest, least] = [null, Math.max(6, this.radius + 3) / this.camera.view.scale];
    for (const spot of this.layout.spots) {
      const distance = Math.hypot(spot.x - x, spot.y - y);
      if (distance < least) [nearest, least] = [spot.note, distance];
    }
    return nearest;
  }

  get radius() {
    return Math.max(1, Math.min(5, this.camera.view.scale * 0.26));
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { camera, painter, labels, layout } = this;
    painter.begin();
    labels.layer.hidden = !layout.topics.length;
    if (!painter.width || !layout.topics.length) return;
    const whole = camera.fitting(boundsOf(layout.topics));
    camera.leastScale = whole.scale / 2;
    if (!this.isMoved) camera.view = whole;
    const { origin, view: { scale } } = camera;
    for (const each of [...layout.topics, ...layout.spots]) {
      each.left = origin.left + each.x * scale;
      each.top = origin.top + each.y * scale;
      each.isInSight = painter.shows(each);
    }
    for (const topic of layout.topics) painter.ellipse(topic, topic.radius * STRETCH * scale, topic.radius * scale);
    const pointed = layout.spotOf.get(this.pointed);
    if (pointed) this.drawLines(layout.lines.filter(({ from, to }) => from === pointed || to === pointed), 0.7);
    else this.drawLinesInSight();
    const lit = pointed && new Set([this.pointed, ...neighboursOf(this.pointed)]);
    for (const spot of layout.spots) {
      if (spot.isInSight) painter.dot(spot, this.radius, !lit || lit.has(spot.note) ? 1 : 0.25);
    }
    if (scale !== this.labelledScale) labels.choose(layout.topics, this.byPriority, scale);
    this.labelledScale = scale;
    labels.place(origin, painter.width, painter.height);
  }

  drawLinesInSight() {
    const lines = this.layout.lines.filter(({ from, to }) => from.isInSight && to.isInSight);
    if (lines.length <= MOST_LINES) this.drawLines(lines, lines.length > 40 ? 0.22 : 0.6);
    else this.drawTies();
  }

  drawLines(lines, opacity) {
    for (const { from, to, kind } of lines) {
      this.painter.line(from, to, kind, kind === "supersede" ? 0.9 : opacity);
      const angle = Math.atan2(to.top - from.top, to.left - from.left);
      if (this.radius > 3) this.painter.arrowhead(to, angle, this.radius + 4, kind, opacity);
    }
  }

  /** Bands from the rim of one topic to the rim of another, wider for more links. */
  drawTies() {
    const { ties } = this.layout;
    const strongest = Math.max(...ties.map((tie) => tie.count));
    const rim = (topic, other) => {
      const part = topic.radius / Math.hypot((other.x - topic.x) / STRETCH, other.y - topic.y);
      return { left: topic.left + (other.left - topic.left) * part, top: topic.top + (other.top - topic.top) * part };
    };
    const [opacity, widest] = ties.length > 40 ? [0.1, 0] : [0.2, 9];
    for (const { from, to, count } of ties) {
      this.painter.line(rim(from, to), rim(to, from), "link", opacity, 1 + (widest * count) / strongest);
    }
  }
}
