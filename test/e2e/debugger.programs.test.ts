import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { reasoner } from '../../src/agents/retac/roles';
import { isLocked } from '../../src/storage/lock';
import { readRun } from '../../src/storage/run-reader';
import { QUESTION, script } from '../debug/script';
import { choices, retac } from '../support/cli';
import { SAMPLE_VIDEO } from '../support/paths';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { startEditor } from './code-server';
import { debugViews } from './debugger-views';

const workspace = mkdtempSync(join(tmpdir(), 'retac-debugger-'));
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
let endpoint, editor, views, press;

beforeAll(async () => {
  endpoint = await scriptedEndpoint(script);
  copyFileSync(SAMPLE_VIDEO, join(workspace, 'room.mp4'));
  const env = { OPENAI_BASE_URL: endpoint.url, OPENAI_API_KEY: '' };
  const asking = ['--question', QUESTION.question, ...choices(...QUESTION.choices), '--model', 'scripted'];
  await retac(workspace, ['run', 'room.mp4', ...asking, '--out', 'edited.retac'], env);
  for (const name of ['walked', 'replayed'])
    copyFileSync(join(workspace, 'edited.retac'), join(workspace, `${name}.retac`));
  editor = await startEditor(workspace, { env, settings: { 'retac.model': 'scripted' } });
  views = debugViews(editor);
  press = (key) => editor.page.keyboard.press(key);
  // Until the extension is registered, a run would open as text.
  await editor.page.locator('.statusbar', { hasText: 'ReTAC' }).waitFor();
});

beforeEach(() => void endpoint.takeRoles());

afterEach(async () => {
  if (await views.toolbar.isVisible()) await press('Shift+F5');
  await views.toolbar.waitFor({ state: 'hidden' });
  await editor.command('View: Close All Editors');
});

afterAll(async () => {
  await editor?.close();
  endpoint.close();
  rmSync(workspace, { recursive: true });
});

/** The call stack and the run editor both show this node. */
async function stoppedAt(frame, ref) {
  await eventually(() => views.frames.first().textContent()).toBe(frame);
  await eventually(() => views.cursor.getAttribute('data-ref')).toBe(ref);
}

async function open(name) {
  await editor.openFile(name);
  await views.node('native@0').waitFor();
}

test('breaks on a stage that does not pass, steps back, sets a variable and continues on a new branch', async () => {
  await open('edited.retac');
  await press('F5');
  await stoppedAt('native', 'native@0');
  await press('F5');
  await stoppedAt('check/perception', 'check/perception@0');
  expect(await views.reason.textContent()).toBe('A stage does not pass');
  await eventually(() => views.frames.allTextContents()).toEqual(['check/perception', 'stage checks', 'round 0']);

  for (const id of ['check/planning', 'reasoning', 'reading/s1']) {
    await views.toolbar.getByLabel('Step Back').click();
    await stoppedAt(id, `${id}@0`);
  }
  await views.toolbar.getByLabel('Step Into').click();
  await stoppedAt('evidence/s1.1', 'evidence/s1.1@0');
  await views.variable('value, value 10').locator('.value').dblclick();
  await editor.page.locator('.debug-variables input').fill('4');
  await press('Enter');
  await views.consoleLines.filter({ hasText: '1 edit waiting' }).waitFor();
  expect(endpoint.takeRoles()).toEqual([]);

  await views.toolbar.getByLabel('Continue', { exact: false }).first().click();
  await views.toolbar.waitFor({ state: 'hidden' });
  expect(endpoint.takeRoles()).toEqual(['reasoner', 'perception_check', 'reason_check']);
  await editor.webview
    .getByRole('combobox')
    .filter({ hasText: /edit-1: edited evidence/ })
    .waitFor();
  await views.node('evidence/s1.1@0').filter({ hasText: 'frame 4' }).waitFor();
  await views.node('reasoning@0').filter({ hasText: 'C plant' }).waitFor();
  await views.cursor.waitFor({ state: 'detached' });
});

test('follows a selection in the run editor, which keeps the keyboard', async () => {
  await open('walked.retac');
  await editor.command('ReTAC: Step Through Run');
  await stoppedAt('native', 'native@0');
  await views.node('record/s1@0').click();
  await stoppedAt('record/s1', 'record/s1@0');
  await press('ArrowRight');
  await stoppedAt('reading/s1', 'reading/s1@0');
  await press('ArrowRight');
  await stoppedAt('reasoning', 'reasoning@0');
  await views.variable('candidate_answer').waitFor();
  await press('Control+F10');
  await stoppedAt('reading/s1', 'reading/s1@0');
  await press('Control+Shift+F10');
  await stoppedAt('native', 'native@0');
  expect(endpoint.takeRoles()).toEqual([]);
});

test('with nothing open, asks a question live, and leaves it unlocked when stopped', async () => {
  const answer = async (prompt, text) => {
    await editor.page.locator('.quick-input-widget', { hasText: prompt }).waitFor();
    await editor.quickInput.fill(text);
    await press('Enter');
  };
  const pick = (label) => editor.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  await press('F5');
  for (const label of ['ReTAC', 'Ask about a video', 'room.mp4']) await pick(label);
  await answer('Your question', QUESTION.question);
  await answer('The choices', QUESTION.choices.join(', '));
  await stoppedAt('native (pending)', 'native@0');
  expect(endpoint.takeRoles()).toEqual([]);
  await press('F10');
  await stoppedAt('plan (pending)', 'plan@0');
  await views.toolbar.getByLabel('Restart').click();
  await stoppedAt('native', 'native@0');
  await press('Shift+F5');
  await views.toolbar.waitFor({ state: 'hidden' });
  const runs = readdirSync(join(workspace, '.retac/runs'));
  expect(runs).toHaveLength(1);
  expect(isLocked(join(workspace, '.retac/runs', runs[0]))).toBe(false);
  expect(endpoint.takeRoles()).toEqual(['native']);
});

test('F5 in a prompt replays the open run, and stops at a breakpoint on its line', async () => {
  mkdirSync(join(workspace, '.retac/prompts/retac'), { recursive: true });
  writeFileSync(join(workspace, '.retac/prompts/retac/reasoner.md'), `Be careful.\n${reasoner.template}`);
  await open('replayed.retac');
  await views.node('reasoning@0').click();
  await editor.command('ReTAC: Edit Prompt');
  await editor.page.locator('.view-line', { hasText: 'careful' }).first().click();
  await press('F9');
  await editor.page.locator('.debug-breakpoints', { hasText: 'reasoner.md' }).waitFor();
  await press('F5');
  await stoppedAt('reasoning (pending)', 'reasoning@0');
  await editor.page.locator('.debug-top-stack-frame-line').waitFor();
  expect(endpoint.takeRoles()).toEqual([]);
  await press('F10');
  await stoppedAt('check/planning', 'check/planning@0');
  expect(endpoint.takeRoles()).toEqual(['reasoner']);
});

test('nothing runs in an untrusted workspace', async () => {
  const untrusted = await startEditor(workspace, {
    trusted: false,
    env: { OPENAI_BASE_URL: endpoint.url },
    settings: { 'security.workspace.trust.startupPrompt': 'never' },
  });
  onTestFinished(untrusted.close);
  const { page } = untrusted;
  await page.locator('.statusbar', { hasText: 'ReTAC' }).waitFor();
  await untrusted.openFile('walked.retac');
  await debugViews(untrusted).node('native@0').waitFor();
  await page.keyboard.press('F5');
  await page.locator('.monaco-dialog-box', { hasText: /trust/i }).getByRole('button', { name: 'Cancel' }).click();
  expect(await debugViews(untrusted).toolbar.isVisible()).toBe(false);
  expect([endpoint.calls, readRun(join(workspace, 'walked.retac')).branches.size]).toEqual([[], 1]);
});
