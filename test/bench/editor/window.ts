// What shows in VS Code's own views.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { debugViews } from '../../e2e/debugger-views';
import { repeated } from '../stopwatch';
import { settle } from './run';

/** Longer than any of VS Code's delayed refreshes, so that one step's work does not fall into the next. */
const REST_MS = 600;

// Text, since the transpiler adds helpers to functions that the page lacks.
const watch = (readers) => `{
  window.marks = {};
  for (const [name, selector] of Object.entries(${JSON.stringify(readers)})) {
    const read = () => {
      const element = document.querySelector(selector);
      return element?.dataset.ref ?? element?.getAttribute('aria-label');
    };
    let last = read();
    new MutationObserver(() => {
      const value = read();
      if (value && value !== last) [last, marks[name]] = [value, marks[name] ?? Date.now()];
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  }
}`;
const TAKE = '(() => { const taken = marks; window.marks = {}; return taken; })()';

export async function* stepping(bench) {
  const { page, webview } = bench;
  const views = debugViews(bench);
  await settle(bench, bench.fresh());
  yield ['Starting the debugger', '', [await bench.reacting(() => page.keyboard.press('F5'), '[data-ref].cursor')]];
  await views.variable('requirements').waitFor();
  const frame = await (await webview.locator('body').elementHandle()).ownerFrame();
  await frame.evaluate(watch({ 'the run editor': '[data-ref].cursor' }));
  await page.evaluate(
    watch({ Variables: '.debug-variables [aria-level="2"]', 'Call Stack': '.debug-call-stack .monaco-list-row' }),
  );

  const steps = await repeated(async (index) => {
    await page.keyboard.press(index % 12 < 6 ? 'F10' : 'Control+F10');
    await pause(REST_MS);
    return {
      key: Math.max(await page.evaluate('acted'), await frame.evaluate('acted')),
      ...(await page.evaluate(TAKE)),
      ...(await frame.evaluate(TAKE)),
    };
  }, 24);
  for (const view of ['the run editor', 'Variables', 'Call Stack'])
    yield [`A debugger step, in ${view}`, 50, steps.map((step) => step[view] - step.key).filter(Number.isFinite)];
  await page.keyboard.press('Shift+F5');
  await views.toolbar.waitFor({ state: 'hidden' });
}

export async function* activating(bench) {
  const { page, workspace, scale } = bench;
  await bench.closeAll();
  mkdirSync(join(workspace, '.retac/runs'), { recursive: true });
  for (let index = 0; index < 30 * scale; index++) bench.copy('scripted', `.retac/runs/${index}.retac`);

  async function reloading() {
    await page.reload();
    await page.locator('.statusbar', { hasText: 'ReTAC' }).waitFor();
    await bench.command('Developer: Show Running Extensions');
    const listed = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'ReTAC' });
    const [, time] = /(\d+)ms/.exec(await listed.locator('.activation-time').innerText());
    await bench.closeAll();
    return Number(time);
  }
  yield ['Activation, as VS Code reports it', 50, await repeated(reloading, 5)];

  await bench.offer('>View: Show ReTAC', 'Show ReTAC');
  const listing = bench.showing(() => page.keyboard.press('Enter'), '.sidebar .monaco-list-row', 'Which appears');
  yield ['Listing the runs (30) in the side bar', '', [await listing]];
}
