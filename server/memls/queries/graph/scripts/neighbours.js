// One note, with what links to it on the left and what it links to on the right.

class Neighbours {
  section = byId("neighbours");
  columns = byId("columns");
  painter = new Painter(this.section.querySelector("canvas"));
  rows = [];
  pointed = null;

  constructor(actions) {
    this.actions = actions;
    this.columns.onscroll = () => {
      if (this.section.hidden) return;
      actions.remember({ scroll: this.columns.scrollTop });
      this.draw();
    };
  }

  show(centre, isShown, { scroll = 0 }) {
    this.rows = [];
    const facts = [centre.name, healthOf(centre)].map((text) => element("p", { className: "faint" }, text));
    byId("centre").replaceChildren(noteLink(centre, this.actions), ...facts);
    const incoming = centre.incoming.map(({ from, kind }) => ({ note: from, kind, isIncoming: true }));
    const outgoing = centre.outgoing.map(({ to, kind }) => ({ note: to, kind, isIncoming: false }));
    byId("incoming").replaceChildren(...this.column("Links here", incoming, isShown));
    byId("outgoing").replaceChildren(...this.column("Links from here", outgoing, isShown));
    this.columns.scrollTop = scroll;
    this.draw();
  }

  column(heading, all, isShown) {
    const rows = all.filter(({ note }) => isShown(note));
    rows.sort((one, other) => isUrgent(other.note) - isUrgent(one.note) || byConnections(one.note, other.note));
    this.rows.push(...rows);
    const tally = rows.length < all.length ? `${rows.length} of ${all.length}` : rows.length;
    const topics = grouped(rows, ({ note }) => topicOf(note)).flatMap(([topic, members]) => [
      element("h3", { className: "faint" }, topic),
      ...members.map((row) => this.rowElement(row)),
    ]);
    return [element("h2", {}, `${heading} `, faint(tally)), ...topics];
  }

  rowElement(row) {
    const title = `Neighbours of ${row.note.title}`;
    const onclick = () => this.actions.explore(row.note);
    const properties = { className: "faint", type: "button", title, ariaLabel: title, onclick };
    row.link = noteLink(row.note, this.actions);
    return element("div", { className: "row" }, row.link, element("button", properties, `${connections(row.note)} ›`));
  }

  focus() {
    byId("centre").querySelector("a").focus({ preventScroll: true });
  }

  point(note) {
    this.pointed = note;
    this.draw();
  }

  /** Joins the note's card to each row in sight. */
  draw() {
    const { painter } = this;
    painter.begin();
    const frame = this.section.getBoundingClientRect();
    const card = byId("centre").getBoundingClientRect();
    const at = (x, y) => ({ left: x - frame.left, top: y - frame.top });
    // In a narrow window the card lies above both columns.
    const isAbove = card.width > frame.width / 2;
    for (const { note, kind, isIncoming, link } of this.rows) {
      const box = link.getBoundingClientRect();
      if (box.top < (isAbove ? card.bottom : frame.top) || box.top > frame.bottom) continue;
      const end = at(isIncoming ? box.right + 3 : box.left - 3, box.top + box.height / 2);
      const start = isAbove
        ? at(card.left + card.width / 2, card.bottom)
        : at(isIncoming ? card.left : card.right, card.top + card.height / 2);
      const bend = isAbove ? start.left : (start.left + end.left) / 2;
      const first = isAbove ? { left: bend, top: end.top } : { left: bend, top: start.top };
      const [opacity, width] = note === this.pointed ? [1, 2] : [kind === "link" ? 0.45 : 0.8, 1];
      painter.curve([start, first, { left: bend, top: end.top }, end], kind, opacity, width);
      // Every edge runs from left to right.
      painter.arrowhead(end, 0, isIncoming ? -9 : 0, kind, opacity);
    }
  }
}
