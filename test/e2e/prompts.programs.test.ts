import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readRun } from '../../src/storage/run-reader';
import { choices, retac } from '../support/cli';
import { misreading } from '../support/misreading';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { startEditor } from './code-server';
import { eventually, partsOf, videoWorkspace } from './commands-support';

const play = misreading({ seen: { clock: 7, refrigerator: 20 }, sought: 'potted plant', misread: 10 });
let workspace, endpoint, editor, page, ui, file, prompt;
let waverings = 0;

/** The perceiver reads rightly at once, and the reasoner's reply changes only if its prompt says so. */
function script(call) {
  const reply = play(call.role === 'perceiver' ? { ...call, prompt: `${call.prompt} was rejected` } : call);
  if (call.prompt.includes('Be terse.')) reply.claims[0].conclusion = 'Frame 5.';
  if (call.prompt.includes('Waver.') && ++waverings % 3 === 0) reply.candidate_answer = 'A';
  return reply;
}

beforeAll(async () => {
  workspace = videoWorkspace();
  endpoint = await scriptedEndpoint(script);
  const env = { OPENAI_BASE_URL: endpoint.url };
  const asking = [
    'run',
    'room.mp4',
    '--question',
    'Which appears first?',
    ...choices('clock', 'refrigerator', 'potted plant'),
  ];
  await retac(workspace.folder, [...asking, '--model', 'scripted', '--out', 'model.retac'], env);
  await retac(workspace.folder, [...asking, '--out', 'rules.retac']);
  endpoint.takeRoles();
  file = join(workspace.folder, 'model.retac');
  prompt = join(workspace.folder, '.retac/prompts/retac/reasoner.md');
  editor = await startEditor(workspace.folder, {
    env,
    settings: { 'files.autoSave': 'off', 'editor.autoClosingBrackets': 'never' },
  });
  ({ page } = editor);
  ui = partsOf(editor);
});

afterAll(async () => {
  await editor?.close();
  endpoint?.close();
  workspace?.remove();
});

const promptEditor = () => page.locator('.monaco-editor[data-uri^="vscode-remote"][data-uri$="reasoner.md"]');
const previewEditor = () => page.locator('.monaco-editor[data-uri^="retac-preview"]');
const lens = (title) => promptEditor().locator('.codelens-decoration a', { hasText: title }).first();
const textIn = async (locator) => (await locator.locator('.view-lines').innerText()).replace(/\s+/g, ' ');
const branches = () => [...readRun(file).branches.values()];

/** Replaces the template's second line, which is blank by default. */
async function write(text) {
  await ui.tab('reasoner.md').click();
  await promptEditor().and(page.locator('.focused')).waitFor();
  await page.keyboard.press('Control+g');
  await editor.quickInput.fill(':2');
  await ui.row('line 2').waitFor();
  await page.keyboard.press('Enter');
  await page.keyboard.press('Shift+End');
  // A brace would surround the selection, not replace it.
  await page.keyboard.press('x');
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText(text);
}

async function rerunBy(gesture) {
  const before = branches().length;
  await gesture();
  await eventually(() => branches()[before]?.result?.status).toBe('VERIFIED');
  return endpoint.takeRoles();
}

test('Edit Prompt copies the default, and opens it beside the run', async () => {
  await editor.command('View: Show ReTAC');
  await ui.treeRow('scripted').click();
  await editor.webview.getByText('VERIFIED').first().waitFor();
  expect(existsSync(prompt)).toBe(false);
  await editor.command('ReTAC: Edit Prompt');
  await ui.row('reasoner').click();
  await lens('Rerun call').waitFor();
  expect(readFileSync(prompt, 'utf8')).toMatch(/^Answer a spatial question/);
  expect(await page.locator('.editor-group-container').count()).toBe(2);
});

test('variables, loop variables and filters are completed', async () => {
  for (const [before, typed, offered] of [
    ['{{', ' ', 'earlier_rounds'],
    ['{% for seen in evidence %}{{ seen', '.', 'requirement_id'],
    ['{{ evidence ', '|', 'json'],
  ]) {
    await write(before);
    await page.keyboard.type(typed);
    await page.locator('.suggest-widget.visible .monaco-list-row', { hasText: offered }).first().waitFor();
    await page.keyboard.press('Escape');
  }
});

test("a hover gives a variable's meaning and its real value", async () => {
  await write('{{ question }}');
  for (let step = 0; step < 5; step++) await page.keyboard.press('ArrowLeft');
  await editor.command('Show or Focus Hover');
  await eventually(() => promptEditor().locator('.monaco-hover:not(.hidden)').innerText()).toMatch(
    /question:.string.*as.the.user.asked.it.*"Which.appears.first\?"/s,
  );
});

test('the preview follows the unsaved text, with real inputs, as plain text', async () => {
  await page.keyboard.press('Escape');
  await lens('Preview').click();
  await previewEditor().getByText('Inputs of reasoning@0').waitFor();
  await write('<b>{{ evidence | map: "value" | join: "+" }}</b>');
  await eventually(() => textIn(previewEditor())).toContain('<b>7+20+5</b>');
  expect(readFileSync(prompt, 'utf8')).not.toContain('<b>');
});

test('a broken template is marked where it is broken, and spends nothing', async () => {
  await write('Use {{ evidnce }}.');
  await editor.command('Problems: Focus on Problems View');
  await page
    .locator('.markers-panel .monaco-list-row', { hasText: /unknown variable "evidnce".*Ln 2, Col 8/ })
    .waitFor();
  await eventually(() => textIn(previewEditor())).toContain('fails at line 2');
  await lens('Rerun call').click();
  await ui.notice('reasoner.md:2: unknown variable').waitFor();
  expect([endpoint.takeRoles(), branches().length]).toEqual([[], 1]);
  await editor.command('Notifications: Clear All Notifications');
  await editor.command('View: Toggle Panel Visibility');
});

test('a new prompt reruns the reasoner, and beyond it only what its new reply changes', async () => {
  await write('Think it over.');
  expect(await rerunBy(() => page.keyboard.press('Control+Enter'))).toEqual(['reasoner']);
  await write('Be terse.');
  expect(await rerunBy(() => lens('Rerun').click())).toEqual(['reasoner', 'reason_check']);
  expect(await rerunBy(() => lens('Rerun call').click())).toEqual(['reasoner']);
});

test('trying it several times shows the spread, and each try opens', async () => {
  await write('Waver.');
  await lens('Try n times').click();
  await ui.answer('several times', '3', '3');
  await ui.treeRow('2 of 3: Answer C potted plant').waitFor();
  await ui.treeRow('1 of 3: Answer A clock').waitFor();
  expect(endpoint.takeRoles()).toEqual(['reasoner', 'reasoner', 'reasoner']);
  await ui.treeRow(branches().at(-1).id).click();
  await editor.webview.getByText('Answer A clock').first().waitFor();
});

test("a run's templates are compared with today's", async () => {
  await write('Not saved yet.');
  await editor.command("ReTAC: Compare Prompts with Today's");
  const line = (text) => page.locator('.monaco-diff-editor .view-line:visible', { hasText: text }).first();
  await line('Waver.').waitFor();
  await line(/Not.saved.yet/).waitFor();
  await editor.command('View: Close Editor');
});

test('on a rule-based run it says that prompts cannot change the replies', async () => {
  await ui.tab('model.retac').click();
  await ui.treeRow('rule-based').click();
  await promptEditor().getByText("Prompts cannot change the rules' replies").waitFor();
  await editor.command('ReTAC: Rerun or Resume');
  await ui.notice('a prompt cannot change the replies').getByRole('button', { name: 'Rerun with Model' }).waitFor();
  expect(readRun(join(workspace.folder, 'rules.retac')).branches.size).toBe(1);
});
