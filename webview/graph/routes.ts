// Where each edge runs.
import { remembered } from '../../src/remembered';
import { GUTTER, type Layout } from './layout';
import type { Link } from './links';

type Point = [x: number, y: number];
const ANCHOR = 11;
const CLEARANCE = 6;
/** How far from a column's side the edges run that do not cross a gutter rightward. */
const LANE = 9;

/** An SVG path that runs through the gutters and between the cards. */
export function pathOf({ from, to }: Link, layout: Layout) {
  const span = to.column - from.card.column;
  const [leaves, arrives] = [from.y + ANCHOR, to.y + ANCHOR];
  const gap = to.y - from.card.y - from.card.height;
  if (span === 0 && gap > 0 && gap < 20) return `M${to.x + ANCHOR + 3},${to.y - gap} v${gap}`;
  if (span === 0 || (span < 0 && from.node.round !== to.head.round)) {
    // Down a column, or back to an earlier stage in the gap above the round that it leads to.
    const [side, back] = [from.x - LANE, to.x - LANE];
    const channel = (layout.bands.find(({ round }) => round === to.head.round)?.y ?? 0) - CLEARANCE;
    const turns = span === 0 ? [] : [side, back].map((x): Point => [x, channel]);
    return rounded([[from.x, leaves], [side, leaves], ...turns, [back, arrives], [to.x, arrives]]);
  }

  // An agent that loops reads leftward. Those edges keep a little lower, and to a lane of their own.
  const isLeftward = span < 0;
  const start: Point = isLeftward ? [from.x, leaves + CLEARANCE] : [from.x + from.width, leaves];
  const end: Point = isLeftward ? [to.x + to.width, arrives + CLEARANCE] : [to.x, arrives];
  const [out, back] = isLeftward
    ? [start[0] - GUTTER + LANE, end[0] + LANE]
    : [start[0] + GUTTER / 2, end[0] - GUTTER / 2];
  if (span === 1) return `M${start.join()} C${out},${start[1]} ${out},${end[1]} ${end.join()}`;

  const channel = channelNear(start[1], blockedBetween(layout, Math.min(from.x, to.x), Math.max(from.x, to.x)));
  return rounded([start, [out, start[1]], [out, channel], [back, channel], [back, end[1]], end]);
}

type Stretch = [top: number, bottom: number];
const stretchesIn = remembered<Layout, Map<string, Stretch[]>>(() => new Map());

/** The heights at which no edge can pass from one column to another, from the top and apart. */
function blockedBetween(layout: Layout, left: number, right: number) {
  const known = stretchesIn(layout).get(`${left} ${right}`);
  if (known) return known;
  const stretches: Stretch[] = [];
  const boxes = [...layout.cards, ...layout.notes].filter(({ x }) => x > left && x < right);
  for (const { y, height } of boxes.sort((a, b) => a.y - b.y)) {
    const last = stretches.at(-1);
    if (last && y - CLEARANCE < last[1]) last[1] = Math.max(last[1], y + height + CLEARANCE);
    else stretches.push([y - CLEARANCE, y + height + CLEARANCE]);
  }
  stretchesIn(layout).set(`${left} ${right}`, stretches);
  return stretches;
}

/** `y` if it is free, or else the nearest height just under some cards. */
function channelNear(y: number, blocked: Stretch[]) {
  const at = blocked.findIndex(([, bottom]) => y < bottom);
  const [top = y, below = y] = blocked[at] ?? [];
  const above = blocked[at - 1]?.[1] ?? -Infinity;
  return y <= top ? y : y - above < below - y ? above : below;
}

function rounded(corners: Point[]) {
  const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const points = corners.filter((point, index) => index === 0 || distance(point, corners[index - 1] ?? point) > 0);
  const toward = (from: Point, to: Point) => {
    const share = Math.min(7 / distance(from, to), 0.5);
    return `${from[0] + (to[0] - from[0]) * share},${from[1] + (to[1] - from[1]) * share}`;
  };
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point.join()}`;
    return after ? `L${toward(point, before)} Q${point.join()} ${toward(point, after)}` : `L${point.join()}`;
  });
  return steps.join(' ');
}
