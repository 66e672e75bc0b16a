import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { failuresOf } from '../../src/annotation/failures';
import { Labels } from '../../src/annotation/labels';
import { readEvaluation } from '../../src/evaluation/read';
import { firstError, open, PROGRAM, TWO } from '../annotation/support';
import { retac } from '../support/cli';
import { scratch } from '../support/environment';
import { ANNOTATOR, evaluateIn, openQueue } from './annotation-support';
import {
  button,
  editor,
  fill,
  labelled,
  node,
  openSample,
  page,
  press,
  sees,
  seriousFaults,
  shareEditor,
  soon,
  tab,
  webview,
} from './run-editor-steps';

shareEditor({ settings: { 'retac.annotator': ANNOTATOR, 'files.simpleDialog.enable': true } });

let evaluation, labels, failures;
beforeAll(async () => {
  evaluation = await evaluateIn(editor.workspace, 12);
  labels = new Labels({ folder: editor.workspace });
  failures = failuresOf(readEvaluation(join(editor.workspace, 'first')), {});
  await editor.command('View: Close Primary Side Bar');
});
afterAll(() => evaluation?.close());

const mine = () => labels.all().labels.filter(({ annotator }) => annotator === ANNOTATOR);
const told = ({ context, subject, verdict, stage, category }) =>
  [context.question, verdict, subject.node?.ref, stage, category].filter(Boolean).join(' ');
const atFailure = (number) => sees('h1', `(${number})`);
const keyOf = (ref) => node(ref).locator('.hint').textContent();
const chip = (name) => webview.getByRole('radio', { name, exact: true }).first();

const shoot = (name) =>
  process.env.RETAC_SCREENSHOTS && page.screenshot({ path: join(process.env.RETAC_SCREENSHOTS, `labels-${name}.png`) });

test('ten failures are labelled by keyboard alone, with three keys or fewer for each', async () => {
  const evidence = ['Asked again, it gave the right answer in 5 of 5 runs, against 0 of 5.'];
  labels.add(PROGRAM, { ...open(failures[6].file), node: 'plan' }, firstError('planning', null, { evidence }));
  await editor.offer(">Annotate an Evaluation's Failures", 'Annotate an');
  await press('Enter');
  await editor.row('All 12 wrong answers').waitFor();
  await press('Enter');
  await atFailure(1);
  await soon(() => webview.locator('.item:focus').count()).toBe(1);
  await shoot('queue-start');

  // A ref stands for the letter that is shown on its node.
  const session = [
    [['evidence/s1.1@0', '1'], 'first-error evidence/s1.1@0 perception source_validity'],
    [['plan@0', '2'], 'first-error plan@0 planning operation_feasibility'],
    [['reasoning@1', 'Enter'], 'first-error reasoning@1 reasoning'],
    [['record/s1@0', '1'], 'first-error record/s1@0 operation missed_object'],
    [['native@0', 'Shift+D', '1'], 'first-error native@0 routing wrong_direct'],
    [['Shift+K', '1'], 'first-error answer_key wrong_key'],
    [['y'], 'first-error plan@0 planning'],
    [['u'], 'unsure'],
    [['evidence/e1@0', '2'], 'first-error evidence/e1@0 native source_validity'],
    [['evidence/e2@0', 'ArrowUp', '3'], 'first-error evidence/e1@0 native support_label'],
  ];
  for (const [index, [keys]] of session.entries()) {
    for (const [at, key] of keys.entries()) {
      if (index === 6) await sees('.guide .label-card', '5 of 5 runs').then(() => shoot('queue-proposal'));
      if (index === 0 && at === 1)
        await webview
          .locator('.inspector .fields')
          .waitFor()
          .then(() => shoot('queue'));
      await press(key.includes('@') ? await keyOf(key) : key);
    }
    await atFailure(index + 2);
  }
  expect(mine().map(told)).toEqual(session.map(([, label], index) => `q${index + 1} ${label}`));
  expect(mine()[6]).toMatchObject({ madeBy: 'person', basedOn: expect.any(String), blind: false });
  await sees('.queue-progress', '10 labelled');
});

test('undo takes a label back, and a note and a right value go with the next', async () => {
  await press('z');
  await atFailure(10);
  expect(mine()).toHaveLength(9);
  await press(await keyOf('evidence/e1@0'));
  await fill('value', '2');
  await press('Escape', '/');
  await page.keyboard.type('a 1 <b>u</b>');
  await press('Enter', '2');
  await atFailure(11);
  expect(mine().at(-1)).toMatchObject({ note: 'a 1 <b>u</b>', rightValue: { value: 2 }, context: { question: 'q10' } });

  const exported = await retac(editor.workspace, ['labels', 'first', '--export', 'edits']);
  writeFileSync(join(editor.workspace, 'edits.jsonl'), exported.stdout);
  writeFileSync(join(editor.workspace, 'ids.txt'), 'q10');
  const oracle = await evaluation.evaluate(scratch(), '--edits', 'edits.jsonl', '--ids', 'ids.txt', '--json');
  expect(oracle.json().overall).toBe(100);
});

test('blind mode resumes at the same failure, and the page is told nothing of the verifier or of others', async () => {
  const other = firstError('perception', null, { note: 'TELLTALE' });
  for (const { file } of failures) labels.add(TWO, { ...open(file), node: 'evidence/s1.1@0' }, other);
  await labelled('evidence/s1.1@0', 'first error');
  await openQueue(editor, 'All 12 wrong answers, blind');
  await atFailure(11);
  const body = webview.locator('body');
  await body.evaluate(() => {
    window.received = [];
    addEventListener('message', ({ data }) => window.received.push(JSON.stringify(data)));
  });
  await soon(() => webview.locator('.item:focus').count()).toBe(1);
  await press(await keyOf('reading/s1@1'));
  await webview.locator('.inspector details').waitFor();
  await shoot('blind');
  await press('1');
  await atFailure(12);
  const received = await body.evaluate(() => window.received.join());
  expect(received).toContain('reading/s1');
  expect(received).not.toMatch(/TELLTALE|annotator 2|"FAIL"|"PASS"|VERIFIED|earlier box|was rejected|check\//);
  expect(mine().at(-1)).toMatchObject({ blind: true });
});

test('axe finds no serious fault in the queue or the form, in any kind of theme', async () => {
  await openQueue(editor, 'All 12 wrong answers');
  await atFailure(12);
  await node('evidence/s1.1@0').click();
  await tab('Labels').click();
  const faults = await seriousFaults();
  await button('Annotate').click();
  await chip('Perception').waitFor();
  for (const [theme, kind] of [
    ['Light Modern', 'vscode-light'],
    ['Dark High Contrast', 'vscode-high-contrast'],
    ['Dark Modern', 'vscode-dark'],
  ]) {
    await editor.useTheme(theme, kind);
    await shoot(kind);
    faults.push(...(await seriousFaults()));
  }
  expect(faults).toEqual([]);
});

test('the report has the chart, which is saved as SVG', async () => {
  await button('Report').click();
  await sees('.label-report', "Krippendorff's α");
  await sees('.label-report svg', 'blame (program-labelled)');
  const [drawn, table] = await Promise.all(['svg', 'table'].map((tag) => webview.locator(tag).first().boundingBox()));
  expect(drawn.y + drawn.height).toBeLessThan(table.y);
  await shoot('report');
  await webview.getByRole('link', { name: 'Chart as SVG' }).click();
  await soon(() => editor.quickInput.inputValue()).toContain('failures-by-stage.svg');
  await press('Enter');
  const chart = join(editor.workspace, 'failures-by-stage.svg');
  await soon(() => existsSync(chart) && readFileSync(chart, 'utf8')).toContain('>Perception</text>');
});

test('in the run editor a node, a frame and a box are labelled, and a proposal is changed', async () => {
  const file = await openSample('rules');
  const own = () => labels.on(...Object.values(open(file))).filter(({ annotator }) => annotator === ANNOTATOR);
  const saved = async (count) => {
    await soon(() => own().length).toBe(count);
    await webview.locator('.annotate').waitFor({ state: 'detached' });
  };

  await node('evidence/s3.1@0').click();
  await press('a');
  await chip('The source does not say that').click();
  await chip('REPERCEIVE').click();
  await webview.locator('.right-value > summary').click();
  await fill('value', '2');
  await fill('Note', '<i>Seen sooner</i>');
  await shoot('form');
  await press('Control+Enter');
  await saved(1);
  await labelled('evidence/s3.1@0', 'first error');
  await sees('.inspector .label-card', '<i>Seen sooner</i>');

  await button('Annotate the frame').click();
  await press('Enter');
  await saved(2);
  await webview.locator('.box').first().click();
  await button('Annotate the box').click();
  await press('Enter');
  await saved(3);
  await sees('.box .tag', 'consequence');
  expect(own()).toMatchObject([
    { stage: 'perception', category: 'source_validity', rightAction: 'REPERCEIVE', rightValue: { value: 2 } },
    { target: { node: undefined, frame: 27 }, verdict: 'consequence', stage: 'operation' },
    { target: { node: expect.stringMatching(/^record/), frame: 27, box: expect.any(Array) } },
  ]);

  const evidence = ['Asked again, it gave the right answer in 5 of 5 runs, against 0 of 5.'];
  const proposal = labels.add(
    PROGRAM,
    { ...open(file), node: 'reasoning' },
    firstError('reasoning', null, { evidence }),
  );
  await sees('.facts', 'blame (program-labelled) proposes');
  await node('reasoning@0').click();
  await sees('.inspector .label-card', '5 of 5 runs');
  await shoot('proposal');
  await button('Change').click();
  await chip('Consequence').click();
  await button('Save').click();
  await saved(4);
  expect(own()[3]).toMatchObject({ verdict: 'consequence', basedOn: proposal.id, madeBy: 'person' });
  await button('Withdraw your label on reasoning').click();
  await saved(3);

  await node('evidence/s3.1@0').click();
  await fill('value', '2');
  await sees('.forecast', 'Reruns');
  await button('Recompute').click();
  await sees('.branch', 'edit-1');
  await soon(() => node('evidence/s3.1@0').locator('.tag').count()).toBe(0);
  await tab('Labels').click();
  await sees('.all-labels', 'Made on branch main');
  await shoot('list');
});

test('a sample is labelled to the end in a narrow pane', async () => {
  await page.setViewportSize({ width: 640, height: 950 });
  await openQueue(editor, 'A sample by task');
  for (const [prompt, text] of [
    ['How many', '11'],
    ['Seed', '3'],
  ]) {
    await page.locator('.quick-input-message', { hasText: prompt }).waitFor();
    await editor.quickInput.fill(text);
    await press('Enter');
  }
  await sees('.queue-progress', 'of 11');
  await node('plan@0').click();
  await shoot('narrow');
  await press('1');
  await sees('.queue-progress', 'All 11 labelled');
  expect(await webview.locator('body').evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(0);
});

test('the queue comes back after the window is reloaded', async () => {
  await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
  await sees('.queue-progress', 'All 11 labelled');
});
