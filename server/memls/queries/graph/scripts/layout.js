// Where the overview puts things: each topic is an ellipse, with its best connected notes in the middle.
// Nothing is simulated, so the picture is there at once, and is the same each time. Notes are about one unit apart.

/** How much wider than high everything is, since windows and labels are wide. */
const STRETCH = 1.6;
const MOST_TIES = 24;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The point at this place in a sunflower's spiral, which fills a disc evenly from the middle. */
function sunflower(place, spacing) {
  const distance = 0.55 * spacing * Math.sqrt(place);
  return { x: distance * Math.cos(place * GOLDEN_ANGLE), y: distance * Math.sin(place * GOLDEN_ANGLE) };
}

/** A place for each topic: the free one that comes first on a spiral, which is wide if `flatness` is above 1. */
function pack(topics, gap, flatness) {
  const placed = [];
  let step = 0;
  for (const { radius } of topics) {
    // A topic as large as the last one cannot fit where that one did not.
    if (radius < placed.at(-1)?.radius) step = 0;
    let x, y;
    const isTooNear = (other) =>
      ((other.x - x) / STRETCH) ** 2 + (other.y - y) ** 2 < (other.radius + radius + gap) ** 2;
    do {
      const point = sunflower(step++, gap / 2);
      [x, y] = [point.x * flatness * STRETCH, point.y / flatness];
    } while (placed.some(isTooNear));
    placed.push({ x, y, radius });
  }
  return placed;
}

/** Of a few packings, the one that is largest in a window of this width for its height. */
function bestPacking(topics, gap, aspect) {
  const extent = (packing) => {
    const { left, right, top, bottom } = boundsOf(packing);
    return Math.max((right - left) / aspect, bottom - top);
  };
  const packings = [0.6, 0.8, 1, 1.15, 1.4].map((flatness) => pack(topics, gap, flatness));
  return packings.reduce((best, packing) => (extent(packing) < extent(best) ? packing : best));
}

/** The strongest ties between topics, two at most from each. All ties together would be a tangle. */
function tiesBetween(topics, spotOf) {
  const byCount = (one, other) => other.count - one.count;
  const strongest = topics.flatMap((from) => {
    const counts = new Map();
    for (const edge of from.members.flatMap((note) => note.outgoing)) {
      const to = spotOf.get(edge.to)?.topic;
      if (to && to !== from) counts.set(to, (counts.get(to) ?? 0) + 1);
    }
    return [...counts].map(([to, count]) => ({ from, to, count })).sort(byCount).slice(0, 2);
  });
  return strongest.sort(byCount).slice(0, MOST_TIES);
}

/** The topics of these notes, a spot for each note, and the ties between the topics. */
function layOut(shown, aspect) {
  const topics = grouped(shown, topicOf).map(([name, members]) => ({
    name,
    members: members.sort(byConnections),
    radius: 0.55 * Math.sqrt(members.length) + 0.4,
  }));
  const places = bestPacking(topics, Math.max(0.7, Math.sqrt(shown.length) / 18), aspect);
  const spotOf = new Map();
  for (const [number, topic] of topics.entries()) {
    Object.assign(topic, places[number]);
    topic.spots = topic.members.map((note, place) => {
      const { x, y } = sunflower(place && place + 1, 1);
      const spot = { note, topic, place, x: topic.x + x * STRETCH, y: topic.y + y };
      spotOf.set(note, spot);
      return spot;
    });
  }
  return { topics, spots: [...spotOf.values()], spotOf, bounds: boundsOf(topics), ties: tiesBetween(topics, spotOf) };
}

function boundsOf(topics) {
  return {
    left: Math.min(...topics.map(({ x, radius }) => x - radius * STRETCH)),
    right: Math.max(...topics.map(({ x, radius }) => x + radius * STRETCH)),
    top: Math.min(...topics.map(({ y, radius }) => y - radius)),
    bottom: Math.max(...topics.map(({ y, radius }) => y + radius)),
  };
}
