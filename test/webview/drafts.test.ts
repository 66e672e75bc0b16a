import { expect, test } from 'vitest';
import { withEdits } from '../../src/graph/edits';
import { NO_DRAFT, remember, travel, withSetting } from '../../webview/state/drafts';

const node = { ref: 'record/s1@0', value: { unit: 'm', detections: [{ score: 1 }, { score: 2 }] } };
const drafted = (...settings) =>
  settings.reduce((draft, [path, value]) => withSetting(draft, node, path, value), NO_DRAFT);

test('setting a field back leaves no edit', () => {
  expect(drafted(['unit', 'cm'], ['unit', 'm'])).toEqual(NO_DRAFT);
});

test('setting a list replaces the edits of its items', () => {
  expect(drafted(['detections.1.score', 5], ['detections', []]).edits).toEqual([
    { node: node.ref, path: 'detections', value: [] },
  ]);
});

test('inside an edited list, an item may take the value that its place used to have', () => {
  const { edits } = drafted(['detections', [{ score: 2 }]], ['detections.0.score', 1]);
  expect(withEdits(node.value, edits).detections).toEqual([{ score: 1 }]);
});

const at = (branch) => ({ branch, draft: NO_DRAFT });

test('typing in one field is one step to undo', () => {
  const steps = [['a', 'value'], ['b', 'value'], ['c', 'claim'], ['d'], ['e']];
  const { past } = steps.reduce((timeline, [name, field]) => remember(timeline, at(name), field), {
    past: [],
    future: [],
  });
  expect(past.map(({ branch }) => branch)).toEqual(['a', 'c', 'd', 'e']);
});

test('redo returns to where undo began, until something new is done', () => {
  const undone = travel({ past: [at('main')], future: [] }, at('edit-1'), 'undo');
  expect(undone.moment.branch).toBe('main');
  expect(travel(undone.timeline, undone.moment, 'undo')).toBeUndefined();
  expect(travel(undone.timeline, undone.moment, 'redo').moment.branch).toBe('edit-1');
  expect(travel(remember(undone.timeline, undone.moment), undone.moment, 'redo')).toBeUndefined();
});
