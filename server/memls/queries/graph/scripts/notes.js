// The store's notes and edges, as the server wrote them into the page.

const data = JSON.parse(document.getElementById("data").textContent);
const notes = data.nodes.map((node) => Object.assign(node, { incoming: [], outgoing: [] }));
const edges = data.edges.map(([from, to, kind]) => ({ from: notes[from], to: notes[to], kind }));
for (const edge of edges) {
  edge.from.outgoing.push(edge);
  edge.to.incoming.push(edge);
}
const noteAt = new Map(notes.map((note) => [note.path, note]));
const stores = [...new Set(notes.map((note) => note.store))];

const connections = (note) => note.incoming.length + note.outgoing.length;
const byConnections = (one, other) => connections(other) - connections(one);
const neighboursOf = (note) => [...note.incoming.map((edge) => edge.from), ...note.outgoing.map((edge) => edge.to)];
const isUrgent = (note) => note.health === "error" || note.health === "quarantined";
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** The items under each key, with the largest group first. */
function grouped(items, keyOf) {
  return [...Map.groupBy(items, keyOf)].sort(([, one], [, other]) => other.length - one.length);
}

function topicOf(note) {
  return stores.length > 1 ? `${note.store.split("/").at(-1)}: ${note.topic}` : note.topic;
}

function healthOf(note) {
  const findings = [note.errors && counted(note.errors, "error"), note.warnings && counted(note.warnings, "warning")];
  return [...findings, note.trust, note.retired].filter(Boolean).join(", ");
}

function described(note) {
  return [note.title, note.name, healthOf(note)].filter(Boolean).join(" · ");
}
