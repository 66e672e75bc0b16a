import { expect, test } from 'vitest';
import { buildRecord } from '../../src/operations/detection/record';
import { boxesIn } from '../../src/snapshot';
import { adjusted, boxesWith, detectionsOf, soughtIn } from '../../webview/frames/box-edits';
import { frameOf, marksOf } from '../../webview/frames/sightings';
import { NO_DRAFT, withSetting } from '../../webview/state/drafts';

const FRAME = { width: 100, height: 80 };

test.each([
  ['dragged', 'nesw', 5.4, -3, [15, 7, 35, 37]],
  ['dragged past the edge, it keeps its size', 'nesw', 500, -500, [80, 0, 100, 30]],
  ['resized by a corner', 'se', 10, 500, [10, 10, 40, 80]],
  ['resized by a side', 'w', -4, 9, [6, 10, 30, 40]],
  ['turned inside out', 'ne', -25, 40, [5, 40, 10, 50]],
])('a box is %s', (_, grip, dx, dy, expected) => {
  expect(adjusted([10, 10, 30, 40], grip, dx, dy, FRAME)).toEqual(expected);
});

const found = (object, frame_id) => ({ frame_id, object, box: [1, 1, 9, 9], score: 0.5, detector: 'detr' });
const value = buildRecord(
  ['tv', 'sofa', 'lamp'],
  [1, 2],
  [found('tv', 1), found('tv', 2)],
  [{ object: 'lamp', reason: '' }],
);
const record = { ref: 'record/s1@0', kind: 'record', value };
const shown = (draft) =>
  boxesWith(draft, [record], boxesIn(value, record.ref)).map(({ index, object, box }) => [index, object, box[0]]);

test('boxes follow the draft through a move, an addition and a deletion', () => {
  let draft = withSetting(NO_DRAFT, record, 'detections.1.box', [4, 1, 9, 9]);
  draft = withSetting(draft, record, 'detections.2', found('sofa', 2));
  draft = withSetting(draft, record, 'detections', detectionsOf(record, draft).toSpliced(0, 1));
  draft = withSetting(draft, record, 'detections.1.box', [7, 1, 9, 9]);
  expect(shown(draft)).toEqual([
    [0, 'tv', 4],
    [1, 'sofa', 7],
  ]);
});

test('a box that is half typed is not drawn, and the others keep their index', () => {
  expect(shown(withSetting(NO_DRAFT, record, 'detections.0.box', [4, 'x']))).toEqual([[1, 'tv', 1]]);
});

test('a new box can be of any name that was asked for, found or not', () => {
  const others = [
    { ...record, replaced: true },
    { kind: 'record', value: { error: 'none' } },
  ];
  expect(soughtIn([record, ...others]).map(({ object }) => object)).toEqual(['tv', 'sofa', 'lamp']);
});

test("a node's marks are shown for its parts too, on the frame of the chosen one", () => {
  const marks = [3, 7].map((frame) => ({ frame, box: [0, 0, 5, 5], label: `${frame}`, chosen: frame === 7 }));
  const nodes = [
    { ref: 'choice@0', marks, frames: [3, 7] },
    { ref: 'part@0', from: 'choice@0' },
  ];
  expect(frameOf(nodes[0], nodes, [])).toBe(7);
  expect(marksOf(nodes[1], nodes)).toBe(marks);
});
