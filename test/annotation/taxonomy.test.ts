import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DEFAULT_TAXONOMY, defaultStage, editableTaxonomy, readTaxonomy } from '../../src/annotation/taxonomy';
import { describeFault } from '../../src/annotation/wording';
import { open, RUN, workspace } from './support';

test("the default gives every node a stage, and has each of the verifier's criteria", () => {
  const { branch } = open(RUN);
  const visits = [...branch.visits.values()];
  const stages = Object.fromEntries(visits.map((visit) => [visit.id, defaultStage(DEFAULT_TAXONOMY, visit, branch)]));
  expect(Object.values(stages)).not.toContain(null);
  expect(stages).toMatchObject({
    'evidence/e1': 'native',
    'step/s1': 'planning',
    'record/s1': 'operation',
    'evidence/s1.1': 'perception',
    reasoning: 'reasoning',
    recovery: 'verifier',
  });
  for (const { id } of visits.filter(({ kind }) => kind === 'verdict')) {
    const [, stage, criterion] = id.split('/');
    expect(DEFAULT_TAXONOMY.stages.find((one) => one.id === stage).categories.map((one) => one.id)).toContain(
      criterion,
    );
  }
  const [native] = visits;
  expect(defaultStage(DEFAULT_TAXONOMY, native, { result: { status: 'DIRECT' } })).toBe('routing');
  expect(defaultStage(DEFAULT_TAXONOMY, { ...native, outcome: 'failed' }, {})).toBe('endpoint');
});

test("a user's file replaces the default, and labels that it has no stage for keep their ids", () => {
  const host = workspace();
  const file = editableTaxonomy(host);
  expect(readTaxonomy(host)).toEqual(DEFAULT_TAXONOMY);
  writeFileSync(
    file,
    '\uFEFF// Ours\r\n{"stages": [{"id": "sight", "title": "Sight", "key": "s", "nodes": ["image"]},]}',
  );
  const taxonomy = readTaxonomy({ folder: host.folder });
  expect(taxonomy.stages).toMatchObject([{ key: 'S' }]);
  expect(defaultStage(taxonomy, 'image', {})).toBe('sight');
  expect(describeFault(taxonomy, { stage: 'planning', category: 'gone' })).toBe('planning: gone');
  expect(readTaxonomy(host)).toEqual((editableTaxonomy(host), taxonomy));
});

test.each([
  [
    '{"stages": [{"id": "a", "title": "A", "key": "a"}, {"id": "b", "title": "B", "key": "A"}]}',
    'stages.1.key: it is used twice',
  ],
  ['{"stages": [{"id": "a", "title": "A", "catagories": []}]}', 'catagories'],
  ['{"stages": [{"id": "a", "title": "A", "key": "1"}]}', 'one letter'],
  ['{"stages": [\n{', 'taxonomy.json:2'],
  ['', 'is not a taxonomy'],
])('%s is refused', (text, reason) => {
  const host = workspace();
  writeFileSync(editableTaxonomy(host), text);
  expect(() => readTaxonomy(host)).toThrow(reason);
});
