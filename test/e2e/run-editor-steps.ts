// What the run editor's tests do and expect, on the editor that a file's tests share.
import axe from 'axe-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { readRun } from '../../src/storage/run-reader';
import { startRunEditor } from './run-editor-driver';

export let editor, page, webview, node, button, tab, field;

export function shareEditor(options) {
  beforeAll(async () => {
    editor = await startRunEditor(options);
    ({ page, webview, node, button, tab, field } = editor);
  });
  afterAll(() => editor?.close());
}

let copies = 0;
export async function openSample(sample) {
  const name = `${sample}-${++copies}.retac`;
  const file = editor.copy(sample, name);
  await editor.open(name);
  return file;
}

const withPlainSpaces = (text) => text.replace(/\s/g, ' ');
export const soon = (read) => expect.poll(read, { timeout: 60_000 });
export const sees = (selector, text) =>
  soon(() => webview.locator(selector).first().textContent().then(withPlainSpaces)).toContain(text);
export const labelled = (ref, text) => sees(`[data-ref="${ref}"]`, text);
export const holds = (name, text) => soon(() => field(name).inputValue()).toBe(text);
export async function fill(name, text) {
  const input = field(name).first();
  // A new control writes its value into its input a frame later.
  await soon(() => input.evaluate((inner) => inner.value === inner.getRootNode().host.value)).toBe(true);
  await input.fill(text);
}
export const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
export const showsPicture = () =>
  soon(() => webview.locator('.viewer img').evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
export const branchesOf = (file) => [...readRun(file).branches.values()];

export async function moveTvFirst() {
  await node('evidence/s3.1@0').click();
  await fill('value', '2');
  await sees('.forecast', 'Reruns 1 call');
}

export async function recomputeTo(answer) {
  await button('Recompute').click();
  await sees('.answer', answer);
  await webview.locator('.pending-edits').waitFor({ state: 'detached' });
}

export async function seriousFaults() {
  const body = webview.locator('body');
  await body.evaluate(`${axe.source}; () => {}`);
  const { violations } = await body.evaluate(() => window.axe.run(document, { preload: false }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} ${target}: ${failureSummary}`));
}
