// Drawing on a canvas, in the colours that the style sheet gives to the legend.

class Painter {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
  }

  /** Clears the canvas, and follows any change of its size or of the theme. */
  begin() {
    const { canvas, pen } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.colours = new Map();
  }

  /** Whether any of a dot at this point would be on the canvas. */
  shows({ left, top }) {
    return left > -6 && left < this.width + 6 && top > -6 && top < this.height + 6;
  }

  /** Starts a path in the colour of a health or of a kind of edge. */
  start(key, opacity) {
    if (!this.colours.has(key)) this.colours.set(key, getComputedStyle(byId("legend").querySelector(`.${key}`)).color);
    this.pen.fillStyle = this.pen.strokeStyle = this.colours.get(key);
    this.pen.globalAlpha = opacity;
    this.pen.beginPath();
  }

  stroke(width, isDashed = false) {
    this.pen.lineWidth = width;
    this.pen.setLineDash(isDashed ? [4, 3] : []);
    this.pen.stroke();
  }

  ellipse({ left, top }, across, down) {
    this.start("link", 0.08);
    this.pen.ellipse(left, top, across, down, 0, 0, 2 * Math.PI);
    this.pen.fill();
  }

  dot({ left, top, note }, radius, opacity) {
    this.start(note.health, opacity);
    // At this size a square looks the same as a circle, and is much quicker to draw.
    if (radius < 2) return this.pen.fillRect(left - radius, top - radius, 2 * radius, 2 * radius);
    if (note.category === "source") this.pen.rect(left - radius, top - radius, 2 * radius, 2 * radius);
    else this.pen.arc(left, top, radius, 0, 2 * Math.PI);
    return note.health === "quarantined" ? this.stroke(2) : this.pen.fill();
  }

  line(from, to, kind, opacity, width = 1) {
    this.start(kind, opacity);
    this.pen.moveTo(from.left, from.top);
    this.pen.lineTo(to.left, to.top);
    this.stroke(width, kind === "source");
  }

  /** A curve that leaves `from` and reaches `to` by way of the two control points. */
  curve([from, first, second, to], kind, opacity, width) {
    this.start(kind, opacity);
    this.pen.moveTo(from.left, from.top);
    this.pen.bezierCurveTo(first.left, first.top, second.left, second.top, to.left, to.top);
    this.stroke(width, kind === "source");
  }

  /** An arrowhead that points along `angle`, and ends `gap` pixels short of `tip`. */
  arrowhead(tip, angle, gap, kind, opacity) {
    const back = (distance, turn) => [
      tip.left - gap * Math.cos(angle) - distance * Math.cos(angle + turn),
      tip.top - gap * Math.sin(angle) - distance * Math.sin(angle + turn),
    ];
    this.start(kind, opacity);
    for (const corner of [back(0, 0), back(7, 0.45), back(7, -0.45)]) this.pen.lineTo(...corner);
    this.pen.fill();
  }
}
