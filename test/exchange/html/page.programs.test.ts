import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { retac } from '../../support/cli';
import { scratch } from '../../support/environment';
import { spaceSample } from '../../support/space-sample';

let browser;
beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: execFileSync('which', ['chromium']).toString().trim(),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
  });
});
afterAll(() => browser?.close());

/** Exports `run.retac` and opens the page offline. `trouble` gathers errors, and requests for anything else. */
async function exported(folder) {
  const { status, stderr } = await retac(folder, ['export', 'run.retac', '--format', 'html', '--out', 'run.html']);
  expect(status, stderr).toBe(0);
  const address = pathToFileURL(join(folder, 'run.html')).href;
  const page = await browser.newPage({ offline: true, viewport: { width: 1400, height: 850 } });
  const trouble = [];
  page.on('request', (request) => request.url() === address || trouble.push(request.url()));
  page.on('pageerror', ({ message }) => trouble.push(message));
  page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
  await page.goto(address);
  const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  return { page, trouble, sees, stderr, tab: (name) => page.getByRole('tab', { name }).click() };
}

test('from a file and with no network, the page shows the whole run, and changes nothing', async () => {
  const folder = scratch();
  spaceSample(folder, 'run.retac');
  const edit = await retac(folder, [
    'edit',
    'run.retac',
    'record/s1',
    '--set',
    'detections.0.box=[250,268,640,480]',
    '--json',
  ]);
  const { page, trouble, sees, tab } = await exported(folder);
  await sees('.answer', edit.json().answer);
  await sees('.maker', 'rule-based');
  await expect.poll(() => page.locator('.viewer img').evaluate((image) => image.naturalWidth)).toBe(640);
  await sees('.box', 'couch');
  expect(await page.evaluate(() => document.fonts.load('16px codicon').then(({ length }) => length))).toBe(1);

  await page.locator('[data-ref="reasoning@0"]').click();
  await tab('Reply');
  await sees('.inspector pre', edit.json().answer);
  await tab('Verdicts');
  await sees('.dock', 'source validity');
  await page.getByRole('button', { name: 'Compare' }).click();
  await sees('.comparison', 'record/s5');
  expect(await page.locator('[data-grip], .pending-edits, .actions, .fields').count()).toBe(0);

  const backgrounds = new Set();
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => window.axe.run(document, { preload: false }));
    expect(violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))).toEqual([]);
  }
  expect(backgrounds.size).toBe(2);

  await tab('3D');
  await sees('.legend', /^[\d,]+ points/);
  await sees('.shape-labels', `${edit.json().answer} m`);
  await page.getByRole('combobox', { name: 'Branch' }).click();
  await page.getByRole('option', { name: 'main' }).click();
  await page.locator('.shape-labels', { hasNotText: `${edit.json().answer} m` }).waitFor();

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export the frame as SVG' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('data:image/jpeg');
  expect(trouble).toEqual([]);
});

test('without media or WebGL it says what is missing; words stay words, and paths are gone', async () => {
  const folder = scratch();
  const words = '</script><!--<script><img src=x onerror="document.title=1">';
  function change(line) {
    if (line.question) line.question = words;
    if (line.type === 'end') line.note = `Cannot read ${folder}/secret/room.`;
    for (const shape of line.figure?.shapes ?? []) if (shape.kind === 'line') shape.label = words;
  }
  spaceSample(folder, 'run.retac', { media: false, change });
  const { page, trouble, sees, tab, stderr } = await exported(folder);
  expect(stderr).toContain('does not exist');
  expect(readFileSync(join(folder, 'run.html'), 'utf8')).not.toContain(folder);
  expect(await page.locator('h1').textContent()).toBe(words);
  await sees('.reel .notice', 'exported without its frames');
  await tab('3D');
  await sees('.scene .notice', 'exported without the points');
  await sees('.shape-labels button', words);
  expect([await page.locator('img').count(), await page.title(), trouble]).toEqual([0, words, []]);

  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.reload();
  await tab('3D');
  await sees('.scene .notice', 'WebGL is not available');
  await sees('.shape-labels button', 'couch');
});
