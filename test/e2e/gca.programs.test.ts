import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFailed, test } from 'vitest';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { QUESTIONS, ROOM, scriptedGca } from '../support/scripted-gca';
import { partsOf } from './commands-support';
import { debugViews } from './debugger-views';
import * as steps from './run-editor-steps';

const { branchesOf, labelled, press, recomputeTo, sees, seriousFaults, soon } = steps;
const endpoint = await scriptedEndpoint(scriptedGca());
afterAll(() => endpoint.close());

steps.shareEditor({
  env: { OPENAI_BASE_URL: endpoint.url, OPENAI_API_KEY: '' },
  settings: {
    'retac.model': 'scripted',
    'retac.detector': 'detr',
    'retac.roleModels': { reason_check: 'another' },
    'files.autoSave': 'afterDelay',
    'files.autoSaveDelay': 200,
    'editor.autoClosingBrackets': 'never',
    'editor.quickSuggestions': false,
  },
});

let ui, file;
beforeAll(async () => {
  ui = partsOf(steps.editor);
  cpSync(ROOM, join(steps.editor.workspace, 'room'), { recursive: true });
  // The file watcher may not have started yet.
  await steps.editor.command('Refresh Explorer');
});

const shot = (name) =>
  process.env.RETAC_SCREENSHOTS &&
  steps.page.screenshot({ path: join(process.env.RETAC_SCREENSHOTS, `gca-${name}.png`) });
/** Cards beyond the pane's edge cannot be clicked. */
const select = (id) => steps.node(`${id}@0`).dispatchEvent('click');
const code = () => steps.page.locator('.monaco-editor[data-uri^="retac-code"][data-uri*=".js?"]');
const lens = (title) => code().locator('.codelens-decoration a', { hasText: title }).first();
const textIn = async (editor) => (await editor.locator('.view-lines').innerText()).replace(/\s+/g, ' ');

test('a question is put to the agent that its box chooses', async () => {
  onTestFailed(() => shot('failed-1'));
  const { editor, page } = steps;
  const { question, choices } = QUESTIONS.chosen;
  const item = page.getByRole('menuitem', { name: 'Ask About This' });
  await soon(async () => {
    await press('Escape');
    await page.getByRole('treeitem', { name: 'room', exact: true }).click({ button: 'right' });
    await item.hover({ timeout: 2000 });
    return item.isVisible();
  }).toBe(true);
  await press('Enter');
  await ui.step('Ask about room');
  await editor.quickInput.fill(question);
  await page.getByRole('button', { name: 'Choose another agent' }).click();
  await ui.step('The agent for new runs');
  await shot('agents');
  await ui.row('gca').click();
  await page.locator('.quick-input-message', { hasText: 'for the gca agent with scripted' }).waitFor();
  await press('Enter');
  await ui.answer(question, choices.join(', '));

  await sees('.answer', 'front-right');
  const runs = join(editor.workspace, '.retac/runs');
  file = join(
    runs,
    readdirSync(runs).find((name) => name.endsWith('.retac')),
  );
  await labelled('constraint@0', 'At the chair');
  await editor.command('View: Close Primary Side Bar');
  await select('frame');
  await steps.tab('3D').click();
  await soon(() => steps.webview.locator('body').textContent()).toContain('Levelled by gravity');
  await steps.webview.locator('.shape-labels :visible', { hasText: 'reference frame' }).first().waitFor();
  await shot('frame');
});

test('the request shows the numbered boxes as they were sent, and the constraint can be edited', async () => {
  onTestFailed(() => shot('failed-2'));
  const { tab, webview } = steps;
  await select('choice/frame.object.boxes.1');
  await tab('Frames').click();
  await tab('Request').click();
  await soon(() => webview.locator('.sent-frames .marked').count()).toBeGreaterThan(10);
  await soon(() =>
    webview
      .locator('.marked img')
      .first()
      .evaluate((image) => image.naturalWidth),
  ).toBe(640);
  await shot('choice');

  await select('constraint');
  await tab('Value').click();
  endpoint.takeRoles();
  await webview.getByRole('combobox', { name: 'axis' }).click();
  await webview.getByRole('option', { name: '-z' }).click();
  await sees('.forecast', 'Reruns 1 call');
  await shot('constraint');
  await recomputeTo('back-left');
  expect(endpoint.takeRoles()).toEqual(['solver', 'solver', 'coder', 'solver']);
});

test('code opens in a tab with its inputs, result and error, and only a save by hand is an edit', async () => {
  onTestFailed(() => shot('failed-3'));
  const { page, button } = steps;
  await select('code/s4');
  await button('Open in editor').waitFor();
  expect(await seriousFaults()).toEqual([]);
  await button('Open in editor').click();
  await lens('back-left').waitFor();
  expect(await textIn(code())).toContain('return { quadrant, center };');
  await shot('code');

  async function type(text) {
    const before = branchesOf(file).length;
    await code().locator('.view-lines').click();
    await press('Control+a', 'Delete');
    await page.keyboard.insertText(text);
    await lens('Not run yet').waitFor();
    await soon(() => page.locator('.tab.dirty').count()).toBe(0);
    expect(branchesOf(file)).toHaveLength(before);
    await press('Control+s');
    await soon(() => branchesOf(file)[before]?.result).toBeDefined();
  }
  await type('// Mine\nreturn { quadrant: sideOf(nope) };');
  await lens("'nope' is not defined").waitFor();
  await code().locator('.squiggly-error').waitFor();
  expect(endpoint.takeRoles()).toEqual([]);
  await shot('error');

  await type('return { quadrant: sideOf(scale(inputs.s3.center, -1)) };');
  await sees('.answer', 'front-right');
  await code().locator('.squiggly-error').waitFor({ state: 'detached' });
  expect(endpoint.takeRoles()).toEqual(['solver']);

  // The tab follows the branch that the run shows.
  await steps.webview.getByRole('combobox', { name: 'Branch' }).click();
  await steps.webview.getByRole('option', { name: /^main/ }).click();
  await soon(() => textIn(code())).toContain('return { quadrant, center };');
  await lens('main').waitFor();
  await lens('Inputs').click();
  await soon(() => textIn(page.locator('.monaco-editor[data-uri*=".json?"]'))).toContain('"object": "tv"');
  await shot('inputs');
});

test("a role's prompt can be edited, and the run stepped through", async () => {
  onTestFailed(() => shot('failed-4'));
  const { editor, page, button } = steps;
  await editor.open(file.split('/').at(-1));
  await select('solver/1');
  await button('Edit prompt').click();
  await page.locator('.codelens-decoration a', { hasText: 'Preview' }).first().click();
  await soon(() => textIn(page.locator('.monaco-editor[data-uri^="retac-preview"]'))).toContain('### inspect_frames');
  expect(existsSync(join(editor.workspace, '.retac/prompts/gca/solver.md'))).toBe(true);

  await editor.open(file.split('/').at(-1));
  const views = debugViews(editor);
  await press('F5');
  await soon(() => views.cursor.getAttribute('data-ref')).toBe('constraint@0');
  await views.frames.first().waitFor();
  await press('F10');
  await soon(() => views.cursor.getAttribute('data-ref')).toBe('solver/1@0');
  await shot('stepping');
});
