import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { large, lines, save, variant } from '../evaluation/made-up';
import { retac } from '../support/cli';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { partsOf } from './commands-support';
import {
  button,
  editor,
  fill,
  page,
  press,
  sees,
  seriousFaults,
  shareEditor,
  soon,
  tab,
  webview,
} from './run-editor-steps';

const QUESTIONS = `id,media,question,choices,answer,task
a,room.mp4,Is the <b>sofa</b> blue?,yes|no,no,colour
b,room.mp4,Is the clock round?,yes|no,yes,shape
c,room.mp4,Is the sink square?,yes|no,no,shape
d,room.mp4,How many chairs?,,4,count
`;

let isStalling = true;

/** It says yes to everything, until its prompt tells it to doubt. It counts rightly, but at first never replies. */
function script({ prompt }) {
  const reply = (answer) => ({ reasoning: '', candidate_answer: answer });
  if (prompt.includes('How many')) return isStalling ? new Promise(() => {}) : reply('4');
  return reply(prompt.includes('Doubt it.') ? 'B' : 'A');
}

const env = {};
let endpoint, ui;
beforeAll(async () => {
  endpoint = await scriptedEndpoint(script);
  env.OPENAI_BASE_URL = endpoint.url;
});
shareEditor({
  env,
  viewport: { width: 1600, height: 1250 },
  settings: {
    'retac.model': 'scripted',
    'retac.frames': 2,
    'files.simpleDialog.enable': true,
    'files.autoSave': 'off',
  },
});
beforeAll(() => void (ui = partsOf(editor)));
afterAll(() => endpoint.close());

const at = (path) => join(editor.workspace, path);
const shoot = (name) =>
  process.env.RETAC_SCREENSHOTS &&
  page.screenshot({ path: join(process.env.RETAC_SCREENSHOTS, `evaluation-${name}.png`) });
const rows = (list = 'Runs') => webview.locator(`table[aria-label="${list}"] tbody tr`);

async function choose(label, option) {
  await webview.getByRole('combobox', { name: label }).click();
  await webview.getByRole('option', { name: option, exact: true }).click();
}

async function capCalls(most) {
  await ui.dialog.getByRole('button', { name: 'Set a Cap…' }).click();
  await ui.answer('Cap on', 'calls', 'calls');
  await ui.answer('The most calls', most);
  await ui.dialog.getByText(`it may spend ${most} call`).waitFor();
}

async function saveAs(name) {
  await soon(() => editor.quickInput.inputValue()).toContain(name);
  const file = await editor.quickInput.inputValue();
  await press('Enter');
  await soon(() => existsSync(file) && readFileSync(file, 'utf8')).toBeTruthy();
  await editor.command('Notifications: Clear All Notifications');
  return readFileSync(file, 'utf8');
}

test('Evaluate… runs a table, which stops and resumes; its page lists the wrong answers, saves their ids and opens one', async () => {
  writeFileSync(at('questions.csv'), QUESTIONS);
  await editor.command('ReTAC: Evaluate…');
  await ui.answer('which benchmark', 'table', 'table');
  await ui.answer('where are the questions', 'file', 'A file');
  await ui.row('questions.csv').click();
  await ui.answer('which method', 'direct', 'direct');
  await ui.step('how many');
  await press('Enter');
  await capCalls('0');
  await ui.dialog.getByRole('button', { name: 'Evaluate' }).click();
  await ui.notice('0 of 0 are spent. Resume it with a higher cap').getByRole('button', { name: 'Resume' }).click();
  await ui.dialog.getByText('it may spend 0 calls').waitFor();
  await capCalls('100');
  await ui.dialog.getByRole('button', { name: 'Resume' }).click();
  await sees('.running', '3 of 4 runs');
  await shoot('running');
  await button('Stop').click();
  await sees('.notices', 'Resume');
  isStalling = false;
  await button('Resume').click();
  await ui.dialog.getByRole('button', { name: 'Resume' }).click();
  await sees('.cost tbody', 'direct4');
  await sees('.scores tbody', '50.00');
  // The call that was stopped is the only one made twice.
  expect(endpoint.takeRoles()).toHaveLength(5);

  await tab('Runs').click();
  await choose('Kind', 'Wrong');
  await sees('.tally', '2 runs of 2 questions');
  await button('Save ids').click();
  expect(await saveAs('ids.txt')).toBe('a\nc\n');
  await button('Is the <b>sofa</b> blue?').focus();
  await press('ArrowDown', 'Enter');
  await ui.tab('.retac').waitFor();
  await soon(() => webview.locator('h1').textContent().catch(String)).toBe('Is the sink square?');
});

test('after a prompt edit, a rerun quotes its cost, pays only for what changed, and lists the changes', async () => {
  await editor.command('ReTAC: Rerun Evaluation…');
  await ui.notice('Nothing has to run').waitFor();

  await retac(editor.workspace, ['prompts']);
  await editor.openFile('direct.md');
  await page.locator('.monaco-editor .view-line', { hasText: 'Answer' }).first().click();
  await press('Control+End');
  await page.keyboard.insertText('{% if choices.size > 0 %} Doubt it.{% endif %}');
  await page.locator('.codelens-decoration a', { hasText: 'Rerun evaluation' }).click();
  await soon(() => ui.dialog.textContent()).toContain('3 calls will run');
  await shoot('quote');
  expect(endpoint.takeRoles()).toEqual([]);
  await ui.dialog.getByRole('button', { name: 'Rerun' }).click();
  await soon(() => webview.locator('.notices').textContent().catch(String)).toContain('2 fixed, 1 broke');
  expect(endpoint.takeRoles()).toEqual(['direct', 'direct', 'direct']);

  await editor.closeAll();
  await editor.command('ReTAC: Focus on Evaluations View');
  await ui.treeRow('questions-2').click();
  await button('Show Changes').click();
  await soon(() => rows('Fixed').count()).toBe(2);
  expect(await rows('Broke').textContent()).toContain('Is the clock round?');
  await shoot('changes');
  expect(await seriousFaults()).toEqual([]);
  expect(await ui.treeRow('Is the clock round').count()).toBe(0);

  await editor.closeAll();
  await ui.treeRow(/^questions(?!-2)/).click();
  await sees('.notices', "Today's prompt differs for direct.");
  await tab('Runs').click();
  await button('Annotate').click();
  await ui.row('All 2 wrong answers').waitFor();
  await press('Escape');
  await button('Find first errors').click();
  await ui.row('Run the experiments').waitFor();
  await press('Escape');
});

test('a large evaluation fills in, and its table and plot are saved', async () => {
  const variants = [
    variant('retac', { budget: 3 }),
    variant('direct', {}, { agent: 'direct' }),
    variant('full-restart', { recovery: 'restart', budget: 3 }),
    variant('never-refine', { route: 'never', budget: 3 }),
  ];
  const { manifest, outcomes } = large({ trials: 1, variants });
  save(at('made-up'), { manifest, outcomes: outcomes.slice(0, 400) });
  await editor.closeAll();
  await editor.offer('made-up/evaluation.json', 'made-up');
  await press('Enter');
  await sees('.notices', '9,048 runs to go');
  appendFileSync(at('made-up/results.jsonl'), lines(outcomes.slice(400)));
  await sees('.cost tbody', '2362');

  await webview.getByRole('button', { name: /Save "Score against calls/ }).click();
  expect(await saveAs('score-against-calls.svg')).toMatch(/^<svg xmlns.*>never-refine</s);
  await webview.getByRole('button', { name: /Save the table "Scores/ }).click();
  await ui.answer('Save as', 'LaTeX', 'LaTeX');
  expect(await saveAs('scores.tex')).toContain('scripted & never-refine &');

  await tab('Runs').click();
  await choose('Kind', 'Wrong but VERIFIED');
  await fill('Search', 'stools room 28');
  const expected = outcomes.filter(
    (one) =>
      one.status === 'VERIFIED' &&
      !one.score &&
      one.task === 'object_counting' &&
      `${one.question} ${one.scene}`.includes('28'),
  );
  await soon(() => rows().count()).toBe(expected.length);
  await fill('Search', '');
  await soon(() => rows().count()).toBe(200);
});

test.each([
  ['Light Modern', 'vscode-light'],
  ['Dark High Contrast', 'vscode-high-contrast'],
  ['Dark Modern', 'vscode-dark'],
])('axe finds no serious fault in %s', async (theme, kind) => {
  await editor.useTheme(theme, kind);
  for (const name of ['Runs', 'Summary']) {
    await tab(name).click();
    await webview
      .locator(name === 'Runs' ? '.list tbody tr' : 'figure')
      .first()
      .waitFor();
    await shoot(`${name}-${kind}`);
    expect(await seriousFaults()).toEqual([]);
  }
});

test('a narrow pane scrolls its tables, not the page', async () => {
  await webview.locator('.sources').scrollIntoViewIfNeeded();
  await shoot('below');
  await page.setViewportSize({ width: 760, height: 1250 });
  const panel = webview.getByRole('tabpanel');
  await soon(() =>
    panel.evaluate(({ clientWidth, scrollWidth }) => clientWidth < 500 && scrollWidth <= clientWidth),
  ).toBe(true);
  await webview.locator('.scores').scrollIntoViewIfNeeded();
  await shoot('narrow');
});

test("damage is named, and another program's evaluation.json opens as text", async () => {
  appendFileSync(at('made-up/results.jsonl'), 'not JSON\n');
  await sees('.unshowable', 'damaged at line 9449');
  mkdirSync(at('foreign'));
  writeFileSync(at('foreign/evaluation.json'), '{"accuracy": 0.75}');
  await editor.offer('foreign/evaluation.json', 'foreign');
  await press('Enter');
  await page.locator('.view-line', { hasText: 'accuracy' }).waitFor();
});
