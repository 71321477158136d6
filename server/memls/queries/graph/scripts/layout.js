// Where the overview puts things: each topic is an ellipse, with its best connected notes in the middle.
// Nothing is simulated, so the picture is there at once, and is the same each time. Notes are about one unit apart.

/** How much wider than high everything is, since windows and labels are wide. */
const STRETCH = 1.6;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The point at this place in a sunflower's spiral, which fills a disc evenly from the middle. */
function sunflower(place, spacing) {
  const distance = 0.55 * spacing * Math.sqrt(place);
  return { x: distance * Math.cos(place * GOLDEN_ANGLE), y: distance * Math.sin(place * GOLDEN_ANGLE) };
}

/** Gives each topic the free place that is nearest to the middle. The largest come first. */
function packTopics(topics, gap) {
  const placed = [];
  let place = 0;
  for (const topic of topics) {
    // A topic as large as the last one cannot fit where that one did not.
    if (topic.radius < placed.at(-1)?.radius) place = 0;
    const isTooNear = (other) =>
      (other.x - topic.x) ** 2 + (other.y - topic.y) ** 2 < (other.radius + topic.radius + gap) ** 2;
    do {
      const { x, y } = sunflower(place++, gap / 2);
      // A flat spiral puts topics side by side before it stacks them.
      Object.assign(topic, { x: x * 1.3, y: y / 1.3 });
    } while (placed.some(isTooNear));
    placed.push(topic);
  }
}

/** Each topic's strongest ties to other topics. All ties together would be a tangle. */
function tiesBetween(topics) {
  return topics.flatMap((topic) => {
    const outside = topic.spots.flatMap((spot) => spot.targets).filter((target) => target.topic !== topic);
    const strongest = grouped(outside, (target) => target.topic).slice(0, 2);
    return strongest.map(([to, targets]) => ({ from: topic, to, count: targets.length }));
  });
}

/** The topics of these notes, a spot for each note, and the lines between the spots. */
function layOut(shown) {
  const topics = grouped(shown, topicOf).map(([name, members]) => ({
    name,
    members: members.sort(byConnections),
    radius: 0.55 * Math.sqrt(members.length) + 0.4,
  }));
  packTopics(topics, Math.max(0.7, Math.sqrt(shown.length) / 18));
  const spotOf = new Map();
  for (const topic of topics) {
    topic.x *= STRETCH;
    topic.spots = topic.members.map((note, place) => {
      const { x, y } = sunflower(place && place + 1, 1);
      const spot = { note, topic, place, x: topic.x + x * STRETCH, y: topic.y + y, targets: [] };
      spotOf.set(note, spot);
      return spot;
    });
  }
  const lines = edges
    .map(({ from, to, kind }) => ({ from: spotOf.get(from), to: spotOf.get(to), kind }))
    .filter(({ from, to }) => from && to);
  for (const { from, to } of lines) from.targets.push(to);
  return { topics, spots: [...spotOf.values()], spotOf, lines, ties: tiesBetween(topics) };
}

function boundsOf(topics) {
  return {
    left: Math.min(...topics.map(({ x, radius }) => x - radius * STRETCH)),
    right: Math.max(...topics.map(({ x, radius }) => x + radius * STRETCH)),
    top: Math.min(...topics.map(({ y, radius }) => y - radius)),
    bottom: Math.max(...topics.map(({ y, radius }) => y + radius)),
  };
}
