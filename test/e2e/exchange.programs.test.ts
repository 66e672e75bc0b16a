import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Labels } from '../../src/annotation/labels';
import { readSpans } from '../../src/exchange/otlp/read';
import { testData } from '../support/environment';
import { ROOT } from '../support/paths';
import { lookingAgent, traceOf } from '../support/traces';
import { eventually, partsOf } from './commands-support';
import { debugViews } from './debugger-views';
import { startRunEditor } from './run-editor-driver';

const MARKUP = '<img src=x onerror=alert(1)> [run](command:retac.ask) $(bug)?';
let editor, page, webview, ui;

beforeAll(async () => {
  editor = await startRunEditor({ settings: { 'retac.annotator': 'ada' } });
  ({ page, webview } = editor);
  ui = partsOf(editor);
});
afterAll(() => editor?.close());

const screenshot = (name) =>
  process.env.RETAC_SCREENSHOTS && page.screenshot({ path: join(process.env.RETAC_SCREENSHOTS, `${name}.png`) });
const pictureWidth = () =>
  webview
    .locator('.frames img')
    .first()
    .evaluate((image) => image.naturalWidth);

async function giveFile(name) {
  await ui.typePath(join(editor.workspace, name));
  await eventually(async () => {
    await editor.quickInput.press('Enter', { timeout: 1000 }).catch(() => undefined);
    return editor.quickInput.isVisible();
  }).toBe(false);
}

async function importFile(name, firstNode) {
  await editor.closeAll();
  await editor.command('ReTAC: Import Trace or Bundle');
  await giveFile(name);
  await editor.node(firstNode).waitFor();
}

test("another agent's trace opens with its image, as text, and offers no way to recompute", async () => {
  const image = `data:image/png;base64,${readFileSync(join(ROOT, 'media/icon.png'), 'base64')}`;
  writeFileSync(join(editor.workspace, 'trace.json'), JSON.stringify(traceOf(...lookingAgent(image, MARKUP))));
  await importFile('trace.json', 'look@0');
  expect(await webview.locator('h1').textContent()).toBe(MARKUP);
  await webview.getByText('cannot be edited or recomputed').waitFor();
  await eventually(pictureWidth).toBeGreaterThan(0);

  await editor.node('look@0').click();
  await editor.tab('Request').click();
  await webview.locator('pre', { hasText: `[image 1]\n${MARKUP}` }).waitFor();
  expect(await webview.getByRole('button', { name: /rerun|ask .*again|prompt|resume|first error by/i }).count()).toBe(
    0,
  );
  await screenshot('imported');
  await editor.offer('>ReTAC run', 'ReTAC: Export Run');
  expect(await page.locator('.quick-input-list').innerText()).not.toMatch(/Rerun (or|with|This)/);
  await page.keyboard.press('Escape');
});

test('it can be labelled', async () => {
  await editor.button('Annotate').click();
  await page.keyboard.press('Enter');
  await eventually(() => new Labels({ folder: editor.workspace }).all().labels).toMatchObject([
    { subject: { node: { ref: 'look@0' } } },
  ]);
});

test('it can be stepped through', async () => {
  const views = debugViews(editor);
  await editor.command('ReTAC: Step Through Run');
  await eventually(() => views.cursor.getAttribute('data-ref')).toBe('helper@0');
  // The run editor hears of the stop before VS Code does, which until then ignores the key.
  await views.frames.first().waitFor();
  await page.keyboard.press('F10');
  await eventually(() => views.cursor.getAttribute('data-ref')).toBe('look@0');
  await views.variable('output').first().waitFor();
  await screenshot('imported-stepping');
  await page.keyboard.press('Shift+F5');
  await views.toolbar.waitFor({ state: 'hidden' });
});

test('a run is exported from its title bar, and its bundle and its trace open again', async () => {
  editor.copy('scripted', 'mine.retac');
  await editor.open('mine.retac');
  for (const [kind, name] of [
    ['Bundle', 'mine.zip'],
    ['Trace file', 'mine.json'],
    ['Web page', 'mine.html'],
  ]) {
    await page.locator('.editor-actions').getByRole('button', { name: 'Export Run' }).click();
    await ui.row(kind).click();
    await giveFile(name);
    await eventually(() => existsSync(join(editor.workspace, name))).toBe(true);
  }
  // VS Code shows no toast for notices that come in quick succession.
  await editor.command('Notifications: Show Notifications');
  for (const name of ['mine.zip', 'mine.json', 'mine.html']) await ui.notice(`Exported ${name}.`).waitFor();
  expect(readSpans(readFileSync(join(editor.workspace, 'mine.json')), '').notes).toEqual([]);
  await editor.command('Notifications: Clear All Notifications');

  await importFile('mine.zip', 'evidence/s1.1@1');
  await eventually(pictureWidth).toBe(640);
  expect(await webview.locator('.frames img').first().getAttribute('src')).toContain('mine.retac.files');
  await importFile('mine.json', 'retac@0');
  await eventually(pictureWidth).toBe(640);
  await screenshot('own-trace');
});

test('a list stays open when the page takes the focus', async () => {
  await editor.command('ReTAC: Export Run');
  await ui.row('Trace to a collector').waitFor();
  await webview.locator('body').evaluate(() => window.focus());
  await eventually(() => page.evaluate(() => document.activeElement.tagName)).toBe('IFRAME');
  await page.waitForTimeout(500);
  await ui.row('Trace to a collector').click({ timeout: 5000 });
  await ui.step('Send to a collector');
  await editor.quickInput.press('Escape');
});

test('real traces open', async (context) => {
  const traces = { 'rag_earnings_agent.json': 'ChatOpenAI@1', 'tempo_export_with_batches.json': 'openai.chat@0' };
  for (const [name, call] of Object.entries(traces)) {
    copyFileSync(testData(context, 'otlp', name), join(editor.workspace, name));
    await importFile(name, call);
    await webview.getByText(/Skipped \d+ spans with no model/).waitFor();
    await editor.node(call).press('Enter');
    await editor.tab('Reply').click();
    await webview.getByText(/Try 1: accepted/).waitFor();
    await screenshot(name);
  }
});
