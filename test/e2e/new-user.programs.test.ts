// The features joined up, from an empty profile. With RETAC_SCREENSHOTS set to a folder, each test leaves a picture.
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { viewOf } from '../../src/runs/view';
import { readRun } from '../../src/storage/run-reader';
import { retac } from '../support/cli';
import { misreading } from '../support/misreading';
import { TOOLS } from '../support/paths';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { eventually, partsOf } from './commands-support';
import { debugViews } from './debugger-views';
import { startRunEditor } from './run-editor-driver';

const play = misreading({ seen: { clock: 7, refrigerator: 20 }, sought: 'potted plant', misread: 10 });
let endpoint, editor, page, webview, ui;

beforeAll(async () => {
  endpoint = await scriptedEndpoint(play);
  // VSCODE_CLI keeps this PATH, which a login shell would otherwise replace.
  const PATH = `${process.env.PATH}:${join(TOOLS, 'llama/bin')}`;
  editor = await startRunEditor({
    env: { OPENAI_BASE_URL: endpoint.url, PATH, VSCODE_CLI: '1' },
    settings: { 'files.autoSave': 'off' },
  });
  ({ page, webview } = editor);
  ui = partsOf(editor);
});

afterEach(async ({ task }) => {
  const folder = process.env.RETAC_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${task.name.slice(0, 24).replace(/\W+/g, '-')}.png`) });
});

afterAll(async () => {
  await editor?.close();
  endpoint?.close();
});

const press = (name) => editor.button(name).click();
const shown = (name) => viewOf(readRun(join(editor.workspace, '.retac/sample', name)));

async function branching(name, gesture) {
  const before = shown(name).branches.length;
  await gesture();
  await eventually(() => shown(name).branches[before]?.status).toBe('VERIFIED');
  return shown(name).branch.label;
}

/** Presses Tab until the element has the focus. */
async function tabTo(target) {
  for (let presses = 0; !(await target.evaluate((element) => element.matches(':focus-within'))); presses++) {
    if (presses === 80) throw new Error('The keyboard never got there.');
    await page.keyboard.press('Tab');
  }
}

async function byPalette(title) {
  await editor.offer(`>${title}`, title);
  await page.keyboard.press('Enter');
}

test('by mouse, the walkthrough opens the sample, and an edit changes its answer', async () => {
  await editor.command('ReTAC: Get Started');
  await eventually(async () => {
    const step = page.locator('.getting-started-step', { hasText: /edit/i }).first();
    await step.locator('h3').click();
    await step.locator('.monaco-button').first().click({ timeout: 2000 });
    return true;
  }).toBe(true);
  await ui.tab('rules.retac').waitFor();
  await webview.getByRole('textbox', { name: 'value', exact: true }).fill('2');
  await webview.getByText('Reruns 1 call').waitFor();
  await branching('rules.retac', () => press('Recompute'));
  await webview.locator('.answer', { hasText: 'A refrigerator' }).waitFor();
});

test("by mouse, the run editor's buttons rerun a call, try it, edit its prompt and compare prompts", async () => {
  await editor.closeAll();
  await editor.command('View: Show ReTAC');
  await ui.treeRow('scripted').click();
  await editor.node('reasoning@1').click();
  expect(await branching('scripted.retac', () => press('Ask again'))).toBe('retook reasoning@1');
  await press('Try n times');
  await ui.row('about 3 calls').click();
  await ui.treeRow('3 of 3: Answer C potted plant').waitFor();
  expect(endpoint.takeRoles()).toEqual(Array(4).fill('reasoner'));

  await press('Edit prompt');
  await page.locator('.monaco-editor[data-uri$="reasoner.md"] .view-line').first().click();
  await page.keyboard.insertText('Mind the order. ');
  await press('Prompt changes');
  await page
    .locator('.monaco-diff-editor .view-line:visible', { hasText: /Mind.the.order/ })
    .first()
    .waitFor();
  await editor.command('View: Close Editor');
  await ui.tab('scripted.retac').click();
  expect(await branching('scripted.retac', () => press('Rerun'))).toBe('new reasoner prompt');
  expect(endpoint.takeRoles()).toEqual(['reasoner', 'reasoner']);
});

test('by keyboard, a user steps to the reading, edits its prompt, and reruns', async () => {
  await byPalette('View: Close All Editors');
  await editor.offer('scripted.retac');
  await page.keyboard.press('Enter');
  await webview.locator('h1').waitFor();
  await page.keyboard.press('F5');
  const { frames, toolbar } = debugViews(editor);
  for (const node of ['native', 'plan', 'record/s1', 'reading/s1']) {
    await eventually(() => frames.allInnerTexts()).toContain(node);
    await page.keyboard.press(node === 'reading/s1' ? 'Shift+F5' : 'F10');
  }
  await toolbar.waitFor({ state: 'hidden' });

  await tabTo(editor.button('Edit prompt'));
  await page.keyboard.press('Enter');
  await page.locator('.monaco-editor.focused[data-uri$="perceiver.md"]').waitFor();
  await page.keyboard.insertText('Read with care. ');
  expect(await branching('scripted.retac', () => page.keyboard.press('Control+Enter'))).toBe('new perceiver prompt');
  expect(endpoint.takeRoles()).toEqual(['perceiver', 'perceiver']);
});

test('another model makes an edit stale, and Release drops it', async () => {
  await editor.closeAll();
  await retac(editor.workspace, ['edit', '.retac/sample/scripted.retac', 'evidence/e1', '--set', 'value=6'], {
    OPENAI_BASE_URL: endpoint.url,
  });
  await editor.open('scripted.retac');
  await branching('scripted.retac', async () => {
    await press('Rerun with…');
    await ui.row('Built-in rules').click();
  });
  await webview.getByText('Your edit of evidence/e1 is not applied').waitFor();
  await press('Release');
  expect(await branching('scripted.retac', () => press('Recompute'))).toBe('released evidence/e1@0');
  expect(shown('scripted.retac')).toMatchObject({ edits: [], branch: { madeBy: 'rule-based' } });
});

test('a folder of images can be asked about', async () => {
  await editor.closeAll();
  await retac(editor.workspace, ['frames', 'room.mp4', '--frames', '4', '--out', 'stills']);
  await editor.command('View: Show Explorer');
  await ui.treeRow('stills').click({ button: 'right' });
  await page.getByRole('menuitem', { name: /^Ask About/ }).hover();
  await page.keyboard.press('Enter');
  await ui.answer('Ask about stills', 'Which appears first: the tv or the couch?');
  await ui.answer('Which appears first', '');
  await webview.locator('.answer', { hasText: 'couch' }).waitFor({ timeout: 300_000 });
});

test('Choose Model takes a local model, which llama.cpp then serves', async () => {
  await editor.command('ReTAC: Choose Model');
  await ui.row('Local…').click();
  await ui.row('A GGUF file').click();
  await eventually(async () => {
    await ui.typePath(join(TOOLS, 'blind-model/'));
    await ui.row('model.gguf').click({ timeout: 2000 });
    return true;
  }).toBe(true);
  await page.locator('.statusbar-item', { hasText: /ReTAC: local/ }).waitFor();

  await editor.node('reasoning@0').click();
  await press('Other model');
  await ui.row('llama.cpp').click();
  await ui.notice('Asking local:model.gguf').waitFor({ timeout: 120_000 });
  await webview.getByText('rule-based + local:model.gguf').waitFor();
  await editor.command('ReTAC: Cancel');
  // The model may, rarely, have finished first.
  await webview.locator('.status', { hasText: /FAILED|VERIFIED/ }).waitFor();
});
