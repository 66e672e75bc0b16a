import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { retac } from '../support/cli';
import { ROOT } from '../support/paths';
import { startEditor } from './code-server';
import { eventually, partsOf, videoWorkspace } from './commands-support';

const scripted = readFileSync(join(ROOT, 'media/sample/scripted.retac'), 'utf8');
let workspace, editor, page, ui;

beforeAll(async () => {
  workspace = videoWorkspace();
  editor = await startEditor(workspace.folder);
  ({ page } = editor);
  ui = partsOf(editor);
});

afterAll(async () => {
  await editor?.close();
  workspace?.remove();
});

const problem = (text) => page.locator('.markers-panel .monaco-list-row', { hasText: text });

test("the empty side bar's button opens the sample, and its runs are listed", async () => {
  await editor.command('View: Show ReTAC');
  await page.locator('.sidebar').getByRole('button', { name: 'Open Sample' }).click();
  await ui.tab('rules.retac').waitFor();
  await ui.treeRow(/Which appears first\?.*VERIFIED · rule-based · room\.mp4/).waitFor();
  await ui.treeRow(/How far is the couch.*VERIFIED · rule-based/).waitFor();
  await ui.treeRow(/Which appears first\?.*C potted plant · VERIFIED · scripted/).waitFor();
});

test('a branch that the command line adds appears under its run, and opens', async () => {
  await retac(workspace.folder, ['rerun', '.retac/sample/rules.retac', '--retake', 'reasoning']);
  await ui
    .treeRow(/Which appears first\?.*rule-based/)
    .locator('.monaco-tl-twistie.collapsible')
    .click();
  await ui.treeRow('main: first run').waitFor();
  await ui.treeRow('rerun-1: retook reasoning').click();
  await editor.webview.getByText('retook reasoning').first().waitFor({ state: 'attached' });
});

test('the side bar follows runs that grow, move and go', async () => {
  const text = scripted.replace('Which appears first?', 'Still growing?');
  const [from, to] = ['a', 'b'].map((name) => join(workspace.folder, name));
  mkdirSync(from);
  writeFileSync(join(from, 'run.retac'), text.slice(0, text.length / 2));
  await ui.treeRow(/Still growing\?.*STOPPED/).waitFor();
  renameSync(from, to);
  appendFileSync(join(to, 'run.retac'), text.slice(text.length / 2));
  await ui.treeRow(/Still growing\?.*VERIFIED/).waitFor();
  rmSync(to, { recursive: true });
  await ui.treeRow('Still growing?').waitFor({ state: 'detached' });
});

test("an open run's failed criteria are problems, which lead to their node", async () => {
  await ui.treeRow('scripted').click();
  await ui.tab('scripted.retac').waitFor();
  await ui.tab('rules.retac').click();
  await editor.command('Problems: Focus on Problems View');
  await problem(/source_validity of s1\.1: FAIL.*Then: REPERCEIVE/).click();
  await page.locator('.tab.active', { hasText: /^scripted\.retac$/ }).waitFor();
  await editor.webview.getByText("but the record's earliest_detection_frame").first().waitFor();
  await eventually(() => page.locator('.tabs-container .tab').count()).toBe(2);

  await editor.command('View: Close All Editors');
  await problem('source_validity').waitFor({ state: 'detached' });
  expect(await problem('').count()).toBe(0);
});

test("with no folder open, the walkthrough leads to the sample's prompt, a label and an evaluation", async () => {
  const bare = await startEditor(undefined);
  onTestFinished(bare.close);
  const parts = partsOf(bare);
  async function take(title, button) {
    await bare.command('View: Close All Editors');
    await bare.command('ReTAC: Get Started');
    await parts.tab(/Welcome|ReTAC/).waitFor();
    await eventually(async () => {
      const step = bare.page.locator('.getting-started-step', { hasText: title });
      await step.locator('h3').click();
      await step.getByRole('button', { name: button, exact: true }).click({ timeout: 2000 });
      return true;
    }).toBe(true);
  }
  await take('Edit a prompt and rerun', "Edit the Reasoner's Prompt");
  await parts.tab('scripted.retac').waitFor();
  await bare.page.locator('.codelens-decoration a', { hasText: 'Rerun call' }).waitFor();

  await take('Say where a failure begins', "Select the Sample's Misreading");
  await bare.webview.locator('.inspector', { hasText: 'potted plant: frame 10' }).waitFor();
  await bare.webview.getByRole('button', { name: 'Annotate', exact: true }).click();
  await bare.webview.getByRole('button', { name: 'Save', exact: true }).click();
  await bare.webview.locator('[data-ref="evidence/s1.1@0"] .tag').waitFor();

  await take('Evaluate many questions', 'Evaluate the Sample');
  await parts.notice('sample: It scores').waitFor({ timeout: 300_000 });
  await bare.webview.locator('.scores', { hasText: 'rule-based' }).waitFor();
});
