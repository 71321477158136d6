// The whole store, grouped by topic.

/** With more lines than this in sight, the ties between topics are drawn instead. */
const MOST_LINES = 300;
const MOST_DOTS_IN_A_FRAME = 1500;
const PAUSE_MILLISECONDS = 200;

class Overview {
  section = byId("overview");
  painter = new Painter(this.section.querySelector("canvas"));
  pointed = null;

  constructor(actions) {
    this.actions = actions;
    this.camera = new Camera(this.section, (view) => {
      this.isMoved = true;
      actions.remember({ view });
      this.inNextFrame(() => this.follow());
    });
    const zoomTo = (topic) => {
      this.camera.moveTo(this.camera.fitting(boundsOf([topic])));
      this.draw();
    };
    this.labels = new Labels(byId("labels"), actions, zoomTo);
    const { canvas } = this.painter;
    const noteUnder = (event) => this.noteNear(this.camera.pointAt(event));
    canvas.onpointermove = (event) => actions.point(noteUnder(event));
    canvas.onpointerleave = () => actions.point(null);
    canvas.onclick = canvas.oncontextmenu = (event) => {
      const note = noteUnder(event);
      if (note) choose(event, note, actions);
    };
  }

  /** Without a `view`, everything is kept in sight, whatever the size of the window. */
  show(shown, { view, aspect }) {
    // The layout keeps the shape of its first window, so that nothing jumps when a note opens beside it.
    aspect ||= this.section.clientWidth / this.section.clientHeight;
    this.actions.remember({ aspect });
    this.layout = layOut(shown, aspect || STRETCH);
    // What needs attention is named first, then the best connected of each topic in turn.
    this.byPriority = this.layout.spots.toSorted(
      (one, other) => isUrgent(other.note) - isUrgent(one.note) || one.place - other.place,
    );
    this.isMoved = Boolean(view);
    this.camera.view = view ?? this.camera.view;
    this.painted = this.pointed = null;
    this.draw();
  }

  point(note) {
    if (note === this.pointed) return;
    this.pointed = note;
    this.painter.canvas.title = note?.title ?? "";
    this.section.classList.toggle("pointing", note !== null);
    this.inNextFrame(() => this.draw());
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

  inNextFrame(work) {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(work);
  }

  draw() {
    const { camera, painter, labels, layout } = this;
    clearTimeout(this.pause);
    painter.canvas.style.transform = "";
    painter.begin();
    labels.layer.hidden = !layout.topics.length;
    if (!painter.width || !layout.topics.length) return;
    const whole = camera.fitting(layout.bounds);
    camera.leastScale = whole.scale / 2;
    if (!this.isMoved) camera.view = whole;
    const [origin, scale] = [camera.origin, camera.view.scale];
    this.onSurface = ({ x, y }) => ({ left: origin.left + x * scale, top: origin.top + y * scale });

    const isInSight = (topic) => painter.shows(this.onSurface(topic), topic.radius * STRETCH * scale);
    const topics = layout.topics.filter(isInSight);
    for (const topic of topics) painter.ellipse(this.onSurface(topic), topic.radius * scale, STRETCH);
    const inSight = topics.flatMap((topic) => topic.spots.filter((spot) => painter.shows(this.onSurface(spot), 6)));
    if (layout.spotOf.has(this.pointed)) this.drawPointed(inSight);
    else this.drawAll(inSight);
    if (scale !== this.painted?.scale) labels.choose(layout, this.byPriority, scale, painter.width);
    else labels.rescale(scale);
    this.painted = { origin, scale, dots: inSight.length };
    labels.place(origin, painter.width, painter.height);
  }

  /** Follows the camera. A picture that is slow to make is only moved and scaled, until the gesture pauses. */
  follow() {
    const { camera, painter, labels, painted } = this;
    if (!painted) return;
    const [origin, scale] = [camera.origin, camera.view.scale];
    const work = scale === painted.scale ? painted.dots : this.layout.spots.length;
    if (work <= MOST_DOTS_IN_A_FRAME) {
      this.draw();
      return;
    }
    const growth = scale / painted.scale;
    const [left, top] = [origin.left - painted.origin.left * growth, origin.top - painted.origin.top * growth];
    painter.canvas.style.transform = `translate(${left}px, ${top}px) scale(${growth})`;
    labels.rescale(scale);
    labels.place(origin, painter.width, painter.height);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.draw(), PAUSE_MILLISECONDS);
  }

  drawAll(inSight) {
    const near = this.edgesAmong(inSight);
    if (near) this.drawEdges(near, near.length > 40 ? 0.2 : 0.6);
    else this.drawTies();
    this.drawDots(inSight, 1);
  }

  /** Picks out the note under the pointer, with its edges and neighbours. */
  drawPointed(inSight) {
    const { pointed, layout } = this;
    const isDrawn = ({ from, to }) => layout.spotOf.has(from) && layout.spotOf.has(to);
    const lit = new Set([pointed, ...neighboursOf(pointed)]);
    this.drawDots(inSight, 0.25);
    this.drawEdges([...pointed.incoming, ...pointed.outgoing].filter(isDrawn), 0.6);
    this.drawDots(inSight.filter((spot) => lit.has(spot.note)), 1);
  }

  /** The edges between these spots, or null if they are too many to tell apart. */
  edgesAmong(spots) {
    if (spots.length > MOST_DOTS_IN_A_FRAME) return null;
    const among = new Set(spots.map((spot) => spot.note));
    const found = spots.flatMap((spot) => spot.note.outgoing.filter((edge) => among.has(edge.to)));
    return found.length > MOST_LINES ? null : found;
  }

  drawDots(spots, opacity) {
    const { painter, radius } = this;
    for (const [health, alike] of Map.groupBy(spots, (spot) => spot.note.health)) {
      painter.start(health, opacity);
      for (const spot of alike) painter.dot(this.onSurface(spot), radius, spot.note);
    }
  }

  drawEdges(drawn, opacity) {
    for (const edge of drawn) {
      const [from, to] = [edge.from, edge.to].map((note) => this.onSurface(this.layout.spotOf.get(note)));
      this.painter.line(from, to, edge.kind, edge.kind === "supersede" ? 0.9 : opacity);
      // Faint arrowheads would only blot out the best connected notes.
      if (opacity < 0.5) continue;
      const angle = Math.atan2(to.top - from.top, to.left - from.left);
      this.painter.arrowhead(to, angle, this.radius + 4, edge.kind, opacity);
    }
  }

  /** Bands from the rim of one topic to the rim of another, wider for more links. */
  drawTies() {
    const { ties } = this.layout;
    const strongest = Math.max(...ties.map((tie) => tie.count));
    const widest = Math.min(9, this.camera.view.scale / 2);
    const rim = (topic, other) => {
      const part = topic.radius / Math.hypot((other.x - topic.x) / STRETCH, other.y - topic.y);
      return this.onSurface({ x: topic.x + (other.x - topic.x) * part, y: topic.y + (other.y - topic.y) * part });
    };
    for (const { from, to, count } of ties) {
      this.painter.line(rim(from, to), rim(to, from), "link", 0.16, 1 + (widest * count) / strongest);
    }
  }
}
