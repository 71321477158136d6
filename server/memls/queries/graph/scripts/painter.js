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

  /** Whether a point is within `reach` of the canvas. */
  shows({ left, top }, reach) {
    return left > -reach && left < this.width + reach && top > -reach && top < this.height + reach;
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

  ellipse({ left, top }, radius, stretch) {
    this.start("link", 0.08);
    this.pen.ellipse(left, top, radius * stretch, radius, 0, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** A note's dot, in the colour of the last `start`. */
  dot({ left, top }, radius, note) {
    const { pen } = this;
    if (radius < 2.5) {
      // At this size a square on whole pixels looks like a circle, and is much quicker to draw.
      const side = Math.round(1.7 * radius) + (isUrgent(note) ? 2 : 0);
      pen.fillRect(Math.round(left - side / 2), Math.round(top - side / 2), side, side);
      return;
    }
    pen.beginPath();
    if (note.category === "source") pen.rect(left - radius, top - radius, 2 * radius, 2 * radius);
    else pen.arc(left, top, radius, 0, 2 * Math.PI);
    if (note.health === "quarantined") this.stroke(2);
    else pen.fill();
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
