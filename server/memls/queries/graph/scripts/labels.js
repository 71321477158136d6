// The names in the overview. Each is an opaque element of its own, so a click goes to the name that is seen.

const LABEL_HEIGHT = 18;
/** From a label's edge to the middle of its dot, and the width of all but its text. */
const [LABEL_INSET, LABEL_FRAME] = [9, 24];
const WIDEST_LABEL = 190;
const NARROWEST_NAMED_TOPIC = 90;
const MOST_LABELS = 120;
const CELL = 12;

/** What takes up each part of the plane, as a coarse grid. */
class Room {
  owners = new Map();

  /** Whether nothing but its own dot lies under a box. */
  isFree(box) {
    return this.everyCell(box, 0, (cell) => (this.owners.get(cell) ?? box.key) === box.key);
  }

  take(box, margin) {
    this.everyCell(box, margin, (cell) => this.owners.set(cell, box.key));
  }

  everyCell({ left, top, width, height = LABEL_HEIGHT }, margin, visit) {
    for (let row = Math.floor((top - margin) / CELL); row * CELL < top + height + margin; row++) {
      for (let column = Math.floor((left - margin) / CELL); column * CELL < left + width + margin; column++) {
        if (!visit(row * 32768 + column)) return false;
      }
    }
    return true;
  }
}

class Labels {
  /** The element of each note and topic that has a label in sight. */
  shown = new Map();
  widths = new Map();
  ruler = document.createElement("canvas").getContext("2d");

  constructor(layer, actions, onTopic) {
    Object.assign(this, { layer, actions, onTopic });
  }

  measured(text, font) {
    const key = font + text;
    if (!this.widths.has(key)) {
      this.ruler.font = `${font} ${(this.family ??= getComputedStyle(this.layer).fontFamily)}`;
      this.widths.set(key, Math.ceil(this.ruler.measureText(text).width));
    }
    return this.widths.get(key);
  }

  /**
   * Chooses the labels for one scale: the topics, then as many of `spots` as fit, in their order.
   * The choice ignores what is in sight, so that labels do not flicker while panning.
   */
  choose({ topics, bounds }, spots, scale, surfaceWidth) {
    const room = new Room();
    // No label may stick out so far that the window cuts it off when everything is in sight.
    const middle = ((bounds.left + bounds.right) / 2) * scale;
    const reach = Math.max(surfaceWidth, (bounds.right - bounds.left) * scale + 40) / 2;
    const isWithin = (box) => box.left > middle - reach && box.left + box.width < middle + reach;
    const claim = (margin, ...boxes) => {
      const free = boxes.find((box) => isWithin(box) && room.isFree(box));
      if (!free) return;
      room.take(free, margin);
      this.chosen.push(free);
    };
    this.chosen = [];
    this.scale = scale;
    for (const topic of topics) {
      const width = this.measured(`${topic.name} ${topic.spots.length}`, "600 13px") + 10;
      const top = (topic.y - topic.radius) * scale - LABEL_HEIGHT;
      const left = Math.max(middle - reach + 1, Math.min(middle + reach - width - 1, topic.x * scale - width / 2));
      claim(0, { key: topic, topic, x: topic.x, y: topic.y - topic.radius, left, top, width });
    }
    // No name may hide a note that has findings.
    for (const { note, x, y } of spots.filter(({ note }) => isUrgent(note) || note.health === "warning")) {
      const dot = { key: note, left: x * scale - 2, top: y * scale - 2, width: 4, height: 4 };
      if (room.isFree(dot)) room.take(dot, 0);
    }
    // Where dots are close, labels keep apart, or they would hide most of them.
    const margin = Math.max(0, Math.min(20, 40 - scale));
    for (const { note, x, y, topic } of spots) {
      if (2 * topic.radius * STRETCH * scale < NARROWEST_NAMED_TOPIC) continue;
      const [left, top] = [x * scale - LABEL_INSET, y * scale - LABEL_HEIGHT / 2];
      // Most places are taken, and that is quicker to learn than a text's width.
      if (!room.isFree({ key: note, left, top, width: 2 * LABEL_INSET })) continue;
      const width = Math.min(WIDEST_LABEL, this.measured(note.title, "12px") + LABEL_FRAME);
      const rightwards = { key: note, note, x, y, left, top, width };
      const leftwards = { ...rightwards, left: left + 2 * LABEL_INSET - width, isFlipped: true };
      const sticksOut = x > topic.x && left + width > (topic.x + topic.radius * STRETCH) * scale;
      claim(margin, ...(sticksOut ? [leftwards, rightwards] : [rightwards, leftwards]));
    }
  }

  /** Moves the chosen labels with what they name, without choosing again. */
  rescale(scale) {
    for (const box of this.chosen) {
      box.left += box.x * (scale - this.scale);
      box.top += box.y * (scale - this.scale);
    }
    this.scale = scale;
  }

  /** Shows the chosen labels that are in sight. */
  place(origin, width, height) {
    const isInSight = (box) => {
      const [left, top] = [origin.left + box.left, origin.top + box.top];
      return left + box.width > 0 && left < width && top + LABEL_HEIGHT > 0 && top < height;
    };
    // Panning moves only the layer, which the browser need not paint again.
    this.layer.style.translate = `${Math.round(origin.left)}px ${Math.round(origin.top)}px`;
    const before = this.shown;
    this.shown = new Map();
    for (const box of this.chosen.filter(isInSight).slice(0, MOST_LABELS)) {
      const label = before.get(box.key) ?? this.layer.appendChild(this.create(box));
      label.style.translate = `${Math.round(box.left)}px ${Math.round(box.top)}px`;
      label.style.width = `${box.width}px`;
      label.style.flexDirection = box.isFlipped ? "row-reverse" : "row";
      this.shown.set(box.key, label);
    }
    for (const [key, label] of before) if (!this.shown.has(key)) label.remove();
  }

  create({ note, topic }) {
    if (note) return noteLink(note, this.actions);
    const properties = { className: "topic", type: "button", onclick: () => this.onTopic(topic) };
    return element("button", properties, `${topic.name} `, faint(topic.spots.length));
  }
}
