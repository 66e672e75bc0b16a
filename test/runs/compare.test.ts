import { expect, test } from 'vitest';
import { findBranch } from '../../src/graph/lookup';
import { compare } from '../../src/runs/compare';
import { desk } from '../support/desk';

const side = ({ history }, branch) => ({ history, branch: findBranch(history, branch) });

test('an edit is where a branch diverges from its parent', async () => {
  const { ask, edit } = await desk();
  await ask({ budget: 0 });
  const edited = await edit('evidence/s1.1', { value: 4 });
  const { before, after, changed } = compare(side(edited, 'main'), side(edited));

  expect([before.result, after.result]).toMatchObject([{ answer: 'A' }, { answer: 'C' }]);
  expect([before.cost.calls, after.cost.calls]).toEqual([6, 7]);
  expect(changed.map(({ ref }) => ref)).toEqual([
    'evidence/s1.1@0',
    'reasoning@0',
    'check/perception@0',
    'check/reasoning@0',
  ]);
  expect(changed[0].differences).toContainEqual({ path: 'value', before: 10, after: 4 });
  expect(changed.at(-1)).toMatchObject({ before: undefined, after: '3 of 3 pass' });
});

test('two runs that went the same way do not differ', async () => {
  const [first, second] = [await (await desk()).ask(), await (await desk()).ask()];
  const { changed, unchanged } = compare(side(first), side(second));
  expect(changed).toEqual([]);
  expect(unchanged).toBe(first.view.nodes.filter(({ kind }) => kind !== 'verdict').length);
});

test('a round that only one side has begins at its recovery, seen from either side', async () => {
  const [long, short] = [await (await desk()).ask(), await (await desk()).ask({ budget: 0 })];
  expect(compare(side(short), side(long)).changed[0]).toMatchObject({ ref: 'recovery@0', before: undefined });
  expect(compare(side(long), side(short)).changed[0]).toMatchObject({ ref: 'recovery@0', after: undefined });
});
