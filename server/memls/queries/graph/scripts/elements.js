// Small elements that the views share. A store's text enters the page only as text nodes, which are never parsed.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const faint = (text) => element("span", { className: "faint" }, text);

function dotAndTitle(note) {
  const dot = element("i", { className: `dot ${note.health} ${note.category === "source" ? "square" : ""}` });
  return [dot, element("span", { className: "title" }, note.title)];
}

/** A note's name. A click or Enter opens the note. With Shift, or on a right click, its neighbours are shown. */
function noteLink(note, actions) {
  const link = element("a", { className: "note", role: "link", tabIndex: 0, draggable: false }, ...dotAndTitle(note));
  link.dataset.path = note.path;
  link.classList.toggle("current", note === actions.current());
  // A webview would try to follow an href itself.
  if (!host.isEditor) link.href = note.uri;
  link.onclick = link.oncontextmenu = (event) => choose(event, note, actions);
  link.onkeydown = (event) => {
    if (event.key === "Enter") choose(event, note, actions);
  };
  link.onpointerenter = link.onfocus = () => actions.point(note);
  link.onpointerleave = link.onblur = () => actions.point(null);
  return link;
}

function choose(event, note, actions) {
  event.preventDefault();
  if (event.shiftKey || event.type === "contextmenu") actions.explore(note);
  else actions.open(note);
}
