import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { History } from '../../src/graph/history';
import { viewOf } from '../../src/runs/view';
import { frameOf } from '../../webview/frames/sightings';
import { layOut } from '../../webview/graph/layout';
import { lineageOf, linksOf } from '../../webview/graph/links';
import { matching, neighbour } from '../../webview/graph/navigation';
import { rowNameOf } from '../../webview/graph/wording';
import { ROOT } from '../support/paths';

/** A sample's view after each line of its file. */
function growthOf(sample) {
  const lines = readFileSync(join(ROOT, `media/sample/${sample}.retac`), 'utf8')
    .trim()
    .split('\n');
  const [header, ...entries] = lines.map((line) => JSON.parse(line));
  const history = new History(header);
  return entries.flatMap((entry) => {
    history.apply(entry);
    return history.branches.size > 0 ? structuredClone(viewOf(history, undefined, true)) : [];
  });
}

const layoutOf = (view, options = {}) =>
  layOut(view, {
    checkedStages: ['planning', 'perception', 'reasoning'],
    folded: [],
    unfolded: [],
    paneWidth: 1200,
    measure: (text) => 6 * text.length,
    ...options,
  });

describe.each(['scripted', 'rules'])('the %s sample, as it grows', (sample) => {
  const views = growthOf(sample);

  test('no card moves', () => {
    const places = new Map();
    for (const view of views) {
      for (const { head, x, y } of layoutOf(view).cards) {
        expect([x, y], head.ref).toEqual(places.get(head.ref) ?? [x, y]);
        places.set(head.ref, [x, y]);
      }
    }
    expect(places.size).toBeGreaterThan(10);
  });

  test('nothing overlaps, and whatever is running can be seen', () => {
    for (const view of views) {
      const { cards, notes } = layoutOf(view, { paneWidth: 500 });
      const boxes = [...cards, ...notes];
      const overlaps = (a, b) => a !== b && a.x === b.x && a.y < b.y + b.height && b.y < a.y + a.height;
      expect(boxes.filter((a) => boxes.some((b) => overlaps(a, b)))).toEqual([]);
      const isRunning = ({ state }) => state === 'running';
      expect(cards.map(({ head }) => head).some(isRunning)).toBe(view.nodes.some(isRunning));
    }
  });

  test('in the end every node has a place', () => {
    const view = views.at(-1);
    expect(new Set(layoutOf(view).items.keys())).toEqual(new Set(view.nodes.map(({ ref }) => ref)));
  });
});

describe('the finished scripted sample', () => {
  const view = growthOf('scripted').at(-1);
  const layout = layoutOf(view);

  test("shows the paper's story in its edges, and holds the other reads back", () => {
    const kinds = Object.fromEntries(linksOf(view.nodes, layout).map(({ id, kind }) => [id, kind]));
    expect(kinds).toMatchObject({
      'evidence/e1@0 reasoning@0': 'plain',
      'evidence/s1.1@0 check/perception@0': 'fault',
      'recovery@0 reading/s1@1': 'recovery',
      'requirement/r1@0 reasoning@0': 'implied',
      'record/s1@0 reading/s1@1': 'implied',
    });
  });

  test('says what a round kept and what it did not check', () => {
    expect(layout.notes.map(({ text }) => text)).toEqual([
      'reasoning: not run',
      'Kept: r1, r2, r3, e1, e2',
      'Kept: plan, s1',
      'Kept: record s1',
    ]);
  });

  test('a folded round keeps only its heading', () => {
    const { cards, bands } = layoutOf(view, { folded: [0] });
    expect(cards.every(({ head }) => head.round === 1)).toBe(true);
    expect(bands[0].height).toBeLessThan(40);
  });

  test('an unfolded check has a row for each criterion, and moves only what is under it', () => {
    const open = layoutOf(view, { unfolded: ['check/perception@0'] });
    const { card } = open.items.get('check/perception@0');
    expect(card.items.slice(1).map(({ node }) => rowNameOf(node))).toContain('source validity s1.1');
    expect(card.items).toHaveLength(card.parts + 1);
    expect(open.items.get('check/perception/source_validity/s1.1@0').node.kind).toBe('verdict');
    const place = ({ items }) => ['reasoning@0', 'check/perception@0'].map((ref) => items.get(ref).y);
    expect(place(open)).toEqual(place(layout));
  });

  test("a node's lineage has what it rests on and what rests on it, but no sibling", () => {
    const lineage = lineageOf(view.nodes, 'evidence/e1@0');
    expect(['native@0', 'reasoning@1', 'evidence/e2@0'].map((ref) => lineage.has(ref))).toEqual([true, true, false]);
  });

  test('arrow keys reach every item', () => {
    const reached = new Set([layout.cards[0].items[0]]);
    for (const item of reached)
      for (const key of ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'])
        reached.add(neighbour(layout, item, key) ?? item);
    expect(reached).toEqual(new Set(layout.items.values()));
  });

  test('search looks at values, and not at the names of their fields', () => {
    const found = (search) => matching(view.nodes, search).map(({ ref }) => ref);
    expect(found('evidence/ Refrigerator SEEN')).toEqual(['evidence/e2@0']);
    expect(found('requirement_id')).toEqual([]);
  });

  test('a failed check leads to the frame of the evidence that it faults', () => {
    expect(frameOf(layout.items.get('check/perception@0').node, view.nodes, [])).toBe(10);
  });
});

test('a composite keeps the place of its first inner record, and unfolds into them', () => {
  const record = (id, parent) => ({
    id,
    ref: `${id}@0`,
    parent,
    kind: 'record',
    stage: 'tools',
    round: 0,
    rounds: [0],
    reads: [],
    summary: id,
    value: {},
  });
  const nodes = [
    record('record/s1.a', 'record/s1@0'),
    record('record/s2'),
    record('record/s1.b', 'record/s1@0'),
    record('record/s1'),
  ];
  const cardsOf = (count, unfolded = []) =>
    layoutOf({ stages: [], checks: [], branch: {}, nodes: nodes.slice(0, count) }, { unfolded }).cards.map(
      ({ items }) => items.map(({ node }) => rowNameOf(node)),
    );
  expect(cardsOf(3)).toEqual([['s1.a'], ['s2']]);
  expect(cardsOf(4)).toEqual([['s1'], ['s2']]);
  expect(cardsOf(4, ['record/s1@0'])).toEqual([['s1', 's1.a', 's1.b'], ['s2']]);
});
