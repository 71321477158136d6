// The search box and its list of results.

const MOST_RESULTS = 100;
const folded = (text) => text.normalize().toLowerCase();

/** The notes that have every word of `query`, the best first. `narrowing.py` matches and ranks alike. */
function matching(query) {
  const words = folded(query).split(/\s+/);
  const hasWords = (text) => words.every((word) => text.includes(word));
  const textOf = (note) => (note.text ??= folded([note.title, note.name, note.type, ...note.tags].join(" ")));
  const found = notes.filter((note) => hasWords(textOf(note)));
  const byTitle = new Set(found.filter((note) => hasWords(folded(note.title))));
  const rank = (note) => (byTitle.has(note) ? 0 : 2) + (note.category === "note" ? 0 : 1);
  return found.sort((one, other) => rank(one) - rank(other) || byConnections(one, other));
}

class Search {
  input = byId("find");
  panel = byId("found");
  listed = [];
  selected = 0;

  constructor(actions) {
    this.actions = actions;
    this.input.oninput = this.input.onfocus = () => this.search();
    this.input.onblur = () => this.setOpen(false);
    this.input.onkeydown = (event) => this.key(event);
    // Keeps the focus in the box, or the list would close before a click on it lands.
    this.panel.onmousedown = (event) => event.preventDefault();
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === this.input || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.input.focus();
      this.input.select();
    });
  }

  /** A change to the store loads the page again, in the middle of a search too. */
  restore({ text, isOpen }) {
    this.input.value = text;
    if (!isOpen) return;
    this.input.focus();
    this.search();
  }

  search() {
    if (this.input.value.trim()) this.list(matching(this.input.value));
    else this.setOpen(false);
  }

  /** Lists notes that were not searched for, such as all those with errors. */
  offer(offered) {
    this.input.value = "";
    this.input.focus();
    this.list(offered);
  }

  list(found) {
    this.listed = found.slice(0, MOST_RESULTS);
    const options = this.listed.map((note, number) => {
      const about = faint([healthOf(note), topicOf(note)].filter(Boolean).join(" · "));
      const properties = { id: `result-${number}`, role: "option", title: note.name, onclick: () => this.pick(note) };
      return element("div", properties, ...dotAndTitle(note), about);
    });
    byId("results").replaceChildren(...options);
    const total = counted(found.length, "note");
    const tally = found.length > MOST_RESULTS ? `The first ${MOST_RESULTS} of ${total}` : total;
    byId("tally").textContent = found.length
      ? `${tally}. Enter shows a note's neighbours, and Enter again opens it.`
      : "No note has all these words in its title, path, type or tags.";
    this.setOpen(true);
    this.select(0);
  }

  setOpen(isOpen) {
    this.panel.hidden = !isOpen;
    this.input.ariaExpanded = isOpen;
    this.actions.rememberSearch({ text: this.input.value, isOpen });
  }

  select(number) {
    const options = [...byId("results").children];
    if (!options.length) return;
    this.selected = (number + options.length) % options.length;
    const chosen = options[this.selected];
    for (const option of options) option.ariaSelected = option === chosen;
    this.input.setAttribute("aria-activedescendant", chosen.id);
    chosen.scrollIntoView({ block: "nearest" });
  }

  key(event) {
    if (this.panel.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") this.select(this.selected + 1);
    else if (event.key === "ArrowUp") this.select(this.selected - 1);
    else if (event.key === "Enter" && this.listed.length) this.pick(this.listed[this.selected]);
    else if (event.key === "Escape") this.setOpen(false);
    else return;
    event.preventDefault();
  }

  pick(note) {
    this.setOpen(false);
    this.actions.explore(note);
  }
}
