import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planBlame } from '../../src/annotation/blame/blame';
import { DEFAULT_TAXONOMY, defaultStage } from '../../src/annotation/taxonomy';
import { runAsHtml } from '../../src/exchange/html/page';
import { elsewhere } from '../exchange/support';
import { ROOT } from '../support/environment';
import { lookingAgent, traceOf } from '../support/traces';
import { firstError, ONE, workspace } from './support';

const TRACE = traceOf(...lookingAgent('a picture'));

test("another tool's trace is labelled, and keeps its labels when it is imported again", async () => {
  const [run] = await elsewhere().take(TRACE);
  const stage = defaultStage(DEFAULT_TAXONOMY, run.branch.visits.get('count@0'), run.branch);
  const { labels } = workspace();
  labels.add(ONE, { history: run.history, branch: run.branch, node: 'count' }, firstError(stage));
  const [again] = await elsewhere().take(TRACE);
  expect(labels.on(again.history, again.branch)).toMatchObject([{ target: { node: 'count@0' }, stage: 'operation' }]);
});

test('blame says that a trace cannot be recomputed', async () => {
  const [{ history }] = await elsewhere().take(TRACE);
  expect(() => planBlame(history, { truth: 'A' })).toThrow(/imported from a trace/);
});

test('an exported page has the labels, as text, and lets nobody add one', async () => {
  const { host, take } = elsewhere();
  const [{ file, history, branch }] = await take(TRACE);
  const note = '</script><b>';
  workspace(host.folder).labels.add(ONE, { history, branch, node: 'count' }, firstError('operation', null, { note }));
  const { content: html } = await runAsHtml(host, file, join(ROOT, 'dist'));
  const { annotator, labels } = JSON.parse(/<script id="run".*?>(.*?)<\/script>/.exec(html)[1]).annotations[branch.id];
  expect(annotator).toBeUndefined();
  expect(labels).toMatchObject([{ mine: false, target: { node: 'count@0' }, finding: { note } }]);
});
