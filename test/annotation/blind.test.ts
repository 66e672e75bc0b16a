import { expect, test } from 'vitest';
import { blindView } from '../../src/annotation/blind';
import { DEFAULT_TAXONOMY } from '../../src/annotation/taxonomy';
import { annotationOf } from '../../src/annotation/view';
import { desk, scriptWith } from '../support/desk';
import { misreading } from '../support/misreading';
import { verdicts } from '../support/scripted-endpoint';
import { firstError, ONE, open, PROGRAM, RUN, TWO, workspace } from './support';

const drawn = ({ nodes, stages, cost, branch }) => ({
  nodes: nodes.map(({ id, round, rounds, state, replaced, summary }) => ({
    id,
    round,
    rounds,
    state,
    replaced,
    summary,
  })),
  stages,
  cost,
  result: branch.result,
});

test('a run that the verifier sent back looks like one that it passed at once', async () => {
  const mended = await (await desk()).ask();
  const right = misreading({ seen: { table: 8, lamp: 24 }, sought: 'stool', misread: 4 });
  const passed = await (
    await desk({ script: scriptWith({ perception_check: (call) => verdicts(call) }, right) })
  ).ask();
  expect([mended.recoveries, passed.recoveries]).toEqual([1, 0]);
  expect(drawn(blindView(mended.view))).toEqual(drawn(blindView(passed.view)));
});

test.each(['selective', 'restart'])("none of the verifier's words is left after %s recovery", async (recovery) => {
  const fault = (call) => verdicts(call, { e1: 'TELLTALE' });
  const { view } = await (
    await desk({ script: scriptWith({ perception_check: (call, n) => (n ? verdicts(call) : fault(call)) }) })
  ).ask({ recovery });
  expect(JSON.stringify(view)).toContain('TELLTALE');
  const blind = blindView(view);
  expect(JSON.stringify(blind)).not.toMatch(/TELLTALE|PASS|FAIL|VERIFIED|REPLAN|check\//);
  expect(blind.nodes.map(({ id }) => id)).toEqual(expect.arrayContaining(['evidence/e1', 'requirement/r1']));
});

test('a blind annotator is sent only their own labels', () => {
  const { labels } = workspace();
  const { history, branch } = open(RUN);
  for (const author of [ONE, TWO, PROGRAM])
    labels.add(author, { history, branch, node: 'plan' }, firstError('planning'));
  const authors = (blindTo) =>
    annotationOf(branch, {
      labels: labels.on(history, branch),
      taxonomy: DEFAULT_TAXONOMY,
      author: ONE,
      blindTo,
    }).labels.map(({ author }) => author);
  expect(authors()).toEqual(['annotator 1', 'annotator 2', 'blame (program-labelled)']);
  expect(authors(new Set(['plan@0']))).toEqual(['annotator 1']);
});
