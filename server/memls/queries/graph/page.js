// Wires the parts together, and keeps the state that outlives a reload.

const LONGEST_TRAIL = 50;
const switches = [...document.querySelectorAll("input[data-category]")];

const state = {
  /** Where the user has been, ending with where they are. A place with no centre is the overview. */
  trail: [{ centre: data.centre }],
  /** The note that was opened last, here or in the editor. */
  current: data.centre,
  /** The categories that are drawn. A store of nothing but reports and sources hides neither. */
  categories: notes.some((note) => note.category === "note") ? ["note"] : ["note", "report", "source"],
  ...host.load(),
};
const place = () => state.trail.at(-1);
const isShown = (note) => state.categories.includes(note.category);
let hint = "";

/** What the views may ask of the page. */
const actions = {
  current: () => noteAt.get(state.current),
  open(note) {
    setCurrent(note.path);
    host.open(note);
  },
  explore(note) {
    goTo({ centre: note.path });
    neighbours.focus();
  },
  point(note) {
    byId("status").textContent = note ? described(note) : hint;
    activeView().point(note);
  },
  remember(position) {
    Object.assign(place(), position);
    host.save(state);
  },
  rememberSearch(typed) {
    state.search = typed;
    host.save(state);
  },
};
const overview = new Overview(actions);
const neighbours = new Neighbours(actions);
const search = new Search(actions);
const activeView = () => (overview.section.hidden ? neighbours : overview);

function goTo(next) {
  const earlier = (place().centre ?? null) === next.centre ? state.trail.slice(0, -1) : state.trail;
  state.trail = [...earlier, next].slice(-LONGEST_TRAIL);
  render();
}

function setCurrent(path) {
  state.current = path;
  for (const link of document.querySelectorAll(".note")) link.classList.toggle("current", link.dataset.path === path);
  const note = noteAt.get(path);
  byId("around").hidden = !note;
  byId("around").textContent = byId("around").title = note ? `Neighbours of ${note.title}` : "";
  host.save(state);
}

function render() {
  const centre = noteAt.get(place().centre);
  const inReach = centre ? [...new Set(neighboursOf(centre))] : notes;
  const shown = inReach.filter(isShown);
  overview.section.hidden = Boolean(centre);
  neighbours.section.hidden = !centre;
  byId("back").disabled = state.trail.length < 2;
  renderSwitches(inReach);
  renderLegend(centre ? [centre, ...shown] : shown, centre ? [...centre.incoming, ...centre.outgoing] : edges);
  setCurrent(state.current);
  const tally = counted(shown.length, centre ? "neighbour" : "note");
  const help = `A click opens a note. ${centre ? "Its number" : "A right click"} shows its neighbours.`;
  byId("status").textContent = hint = notes.length ? `${tally}. ${help}` : "This store has no notes yet.";
  if (centre) neighbours.show(centre, isShown, place());
  else overview.show(shown, place());
}

function renderSwitches(inReach) {
  for (const box of switches) {
    const isOfCategory = (note) => note.category === box.dataset.category;
    box.checked = state.categories.includes(box.dataset.category);
    box.parentElement.hidden = !notes.some(isOfCategory);
    box.nextElementSibling.textContent = inReach.filter(isOfCategory).length;
  }
}

/** Keeps the keys that are in use. A click on a health lists its notes. */
function renderLegend(shown, near) {
  const drawn = new Set(shown);
  const kinds = new Set(near.filter(({ from, to }) => drawn.has(from) && drawn.has(to)).map((edge) => edge.kind));
  for (const key of byId("legend").children) {
    const { health, category, kind } = key.dataset;
    const members = shown.filter((note) => note.health === health || note.category === category);
    key.hidden = !members.length && !kinds.has(kind);
    if (!health) continue;
    key.querySelector(".faint")?.remove();
    key.append(faint(members.length.toLocaleString("en")));
    key.onclick = () => search.offer(members.sort(byConnections));
  }
}

for (const box of switches) {
  box.onchange = () => {
    state.categories = ["note", ...switches.filter((each) => each.checked).map((each) => each.dataset.category)];
    // The topics move, so an old view of the overview would show something else.
    for (const visited of state.trail) delete visited.view;
    render();
  };
}
byId("back").onclick = () => {
  state.trail.pop();
  render();
};
byId("whole").onclick = () => goTo({ centre: null });
byId("around").onclick = () => actions.explore(actions.current());

render();
if (state.search) search.restore(state.search);
const redraw = () => activeView().draw();
new ResizeObserver(redraw).observe(document.querySelector("main"));
// VS Code marks a change of theme on the body, and a browser by this query.
new MutationObserver(redraw).observe(document.body, { attributes: true });
matchMedia("(prefers-color-scheme: dark)").onchange = redraw;

host.listen(({ current, isCentre }) => {
  if (!noteAt.has(current)) return;
  setCurrent(current);
  if (isCentre) goTo({ centre: current });
});
