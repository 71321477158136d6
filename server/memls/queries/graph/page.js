// Text from a store reaches the page only through D3's .text() and .attr(), which never parse it.
"use strict";

const LABEL_LENGTH = 32;
const MOST_LABELS = 150;
const MARGIN = { x: 110, y: 36 };

const { nodes, edges } = JSON.parse(document.getElementById("data").textContent);
const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : null;
const svg = d3.select("#graph");
const find = document.getElementById("find");

const stateOf = (node) => (node.retired ? "retired" : (node.trust ?? "untracked"));
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const described = (node) => [node.title, node.name, node.type, node.trust, node.retired].filter(Boolean).join(" · ");

function layOut() {
  // A weak pull to the middle keeps unlinked notes in sight. It is weaker sideways, as windows and labels are wide.
  const simulation = d3
    .forceSimulation(nodes)
    .force("link", d3.forceLink(edges).id((node) => node.path).distance(70))
    .force("charge", d3.forceManyBody().strength(-320).theta(1.1))
    .force("room", d3.forceCollide(28))
    .force("x", d3.forceX().strength(0.06))
    .force("y", d3.forceY().strength(0.11))
    .stop();
  const ticks = nodes.length > 400 ? 120 : 300;
  simulation.alphaDecay(1 - simulation.alphaMin() ** (1 / ticks)).tick(ticks);

  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  for (const node of nodes) {
    const letters = [...node.title];
    node.label = letters.length > LABEL_LENGTH ? letters.slice(0, LABEL_LENGTH - 1).join("") + "…" : node.title;
    node.width = ruler.measureText(node.label).width;
    node.near = new Set([node]);
  }
  for (const { source, target } of edges) {
    source.near.add(target);
    target.near.add(source);
  }
}

function open(event, node) {
  event.preventDefault();
  if (editor) editor.postMessage({ open: node.path });
  else location.assign(node.uri);
}

/** A label can lie over another note, which is then the one that was aimed at. */
function openBeneath(event, node) {
  const beneath = document.elementsFromPoint(event.clientX, event.clientY).find((each) => each.matches(".note path"));
  open(event, beneath ? d3.select(beneath).datum() : node);
}

layOut();
const byImportance = d3.sort(nodes, (node) => node.trust !== "quarantined", (node) => -node.near.size);

svg
  .append("defs")
  .selectAll("marker")
  .data(["link", "source", "supersede"])
  .join("marker")
  .attr("id", (kind) => `arrow-${kind}`)
  .attr("class", (kind) => kind)
  .attr("viewBox", "0 -3 7 6")
  .attr("refX", 7)
  .attr("markerUnits", "userSpaceOnUse")
  .attr("markerWidth", 8)
  .attr("markerHeight", 8)
  .attr("orient", "auto")
  .append("path")
  .attr("d", "M0,-3L7,0L0,3");
const lines = svg
  .append("g")
  .selectAll("path")
  .data(edges)
  .join("path")
  .attr("class", (edge) => `edge ${edge.kind}`);
const notes = svg
  .append("g")
  .selectAll("a")
  .data(nodes)
  .join("a")
  .attr("class", (node) => `note ${stateOf(node)}`)
  .attr("aria-label", (node) => node.title)
  .on("pointerenter focus", (_, node) => point(node))
  .on("pointerleave blur", () => point(null));
const shapes = notes.append("path");
const labels = svg.append("g").attr("aria-hidden", true);
if (editor) {
  // A webview would try to follow an href itself.
  notes.attr("role", "link").attr("tabindex", 0).on("click", open);
  notes.on("keydown", (event, node) => event.key === "Enter" && open(event, node));
} else {
  notes.attr("href", (node) => node.uri);
}

let view = d3.zoomIdentity;
let pointed = null;
let found = null;

/** Zooming spreads the notes out. Labels keep their size, so that more of them fit. */
function place() {
  const scale = Math.min(1, Math.sqrt(view.k));
  for (const node of nodes) {
    [node.left, node.top] = view.apply([node.x, node.y]);
    node.radius = Math.max(2.5, scale * Math.min(11, 5 + 1.1 * Math.sqrt(node.near.size)));
  }
  const symbol = d3.symbol(
    (node) => (node.role === "source" ? d3.symbolSquare : d3.symbolCircle),
    (node) => Math.PI * node.radius ** 2,
  );
  shapes.attr("d", symbol).attr("transform", (node) => `translate(${node.left},${node.top})`);
  lines
    .attr("marker-end", (edge) => (view.k > 0.45 || edge.kind === "supersede" ? `url(#arrow-${edge.kind})` : null))
    .attr("d", ({ source, target }) => {
      const [across, down] = [target.left - source.left, target.top - source.top];
      const part = Math.max(0, 1 - (target.radius + 2) / Math.hypot(across, down));
      return `M${source.left},${source.top}l${across * part},${down * part}`;
    });
  label();
}

/** Names the notes in sight, the most important first, leaving out any name that would cover another. */
function label() {
  const { width, height } = svg.node().getBoundingClientRect();
  const wanted = pointed ? [...pointed.near] : byImportance.filter((node) => !found || found.has(node));
  const room = nodes.length > MOST_LABELS && !pointed && !found ? 40 : 16;
  const shown = [];
  const hides = (named, other) =>
    Math.abs(other.left - named.left) < named.width / 2 + other.radius &&
    Math.abs(other.top - named.top - named.radius - 9) < other.radius + 4;
  for (const node of wanted) {
    if (shown.length === MOST_LABELS) break;
    if (node.left < 0 || node.left > width || node.top < 0 || node.top > height) continue;
    const covers = (other) =>
      Math.abs(other.left - node.left) < (other.width + node.width + room) / 2 &&
      Math.abs(other.top + other.radius - node.top - node.radius) < room;
    if (!shown.some((other) => covers(other) || hides(node, other) || hides(other, node))) shown.push(node);
  }
  labels
    .selectAll("text")
    .data(shown, (node) => node.path)
    .join((added) => added.append("text").text((node) => node.label).on("click", openBeneath))
    .attr("class", (node) => `label ${stateOf(node)}`)
    .attr("x", (node) => node.left)
    .attr("y", (node) => node.top + node.radius + 13);
}

function point(node) {
  pointed = node;
  const lit = pointed?.near ?? found;
  const isLit = ({ source, target }) =>
    pointed ? source === pointed || target === pointed : lit.has(source) && lit.has(target);
  notes.classed("dim", (each) => lit && !lit.has(each));
  lines.classed("dim", (edge) => lit && !isLit(edge));
  const total = `${counted(nodes.length, "note")}, ${counted(edges.length, "connection")}`;
  svg.classed("pointing", pointed !== null);
  d3.select("#status").text(pointed ? described(pointed) : found ? `${found.size} found among ${total}` : total);
  label();
}

const zoom = d3.zoom().scaleExtent([0.02, 12]);
zoom.on("zoom", (event) => {
  view = event.transform;
  place();
});

function fit() {
  const { width, height } = svg.node().getBoundingClientRect();
  const chosen = found?.size ? [...found] : nodes;
  if (!chosen.length) return;
  const [left, right] = d3.extent(chosen, (node) => node.x);
  const [top, bottom] = d3.extent(chosen, (node) => node.y);
  const across = Math.max(50, width - 2 * MARGIN.x) / (right - left);
  const scale = Math.min(2.5, across, Math.max(50, height - 2 * MARGIN.y) / (bottom - top));
  const centred = d3.zoomIdentity.translate(width / 2, height / 2).scale(scale);
  svg.call(zoom.transform, centred.translate(-(left + right) / 2, -(top + bottom) / 2));
}

find.addEventListener("input", () => {
  const words = find.value.trim().toLowerCase();
  found = words ? new Set(nodes.filter((node) => described(node).toLowerCase().includes(words))) : null;
  fit();
  point(null);
});
document.getElementById("fit").addEventListener("click", fit);

const used = new Set([...nodes.map(stateOf), ...edges.map((edge) => edge.kind)]);
if (nodes.some((node) => node.role === "source")) used.add("raw");
for (const key of document.querySelectorAll("[data-key]")) key.hidden = !used.has(key.dataset.key);

svg.classed("dense", edges.length > 300).call(zoom);
fit();
point(null);
new ResizeObserver(fit).observe(svg.node());
