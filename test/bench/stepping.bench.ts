// From a key press to each view's change, in a real VS Code, on the scripted sample.
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startEditor } from '../e2e/code-server';
import { debugViews } from '../e2e/debugger-views';
import { ROOT } from '../support/paths';

const LAPS = 4;
const STEPS = 8;
/** Longer than any of VS Code's delayed refreshes, so that one step's work does not fall into the next. */
const REST_MS = 600;

// Text, since the transpiler adds helpers to functions that the page lacks.
const watch = (readers) => `{
  const now = () => performance.timeOrigin + performance.now();
  window.marks = {};
  addEventListener('keydown', ({ key, isTrusted }) => isTrusted && key === 'F10' && (marks.key = now()), true);
  for (const [name, selector] of Object.entries(${JSON.stringify(readers)})) {
    const read = () => {
      const element = document.querySelector(selector);
      return element?.dataset.ref ?? element?.getAttribute('aria-label');
    };
    let last = read();
    new MutationObserver(() => {
      const value = read();
      if (value && value !== last) [last, marks[name]] = [value, marks[name] ?? now()];
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  }
}`;
const TAKE = '(() => { const taken = marks; window.marks = {}; return taken; })()';

const VIEWS = ['Run editor', 'Variables', 'Call stack'];

function spread(times) {
  const sorted = times.filter(Number.isFinite).sort((a, b) => a - b);
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(0);
  return `${at(0.5)} (${at(0.9)})`;
}

export default async function bench() {
  const workspace = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  cpSync(join(ROOT, 'media/sample'), workspace, { recursive: true });
  // With this folder the extension starts at once, and so the run does not open as text.
  mkdirSync(join(workspace, '.retac'));
  const editor = await startEditor(workspace);
  try {
    const { page } = editor;
    const views = debugViews(editor);
    await page.locator('.statusbar', { hasText: 'ReTAC' }).waitFor();
    await editor.openFile('scripted.retac');
    await views.node('native@0').waitFor();
    await page.keyboard.press('F5');
    await views.variable('requirements').waitFor();
    // The frames are rebuilt from the video when the run first opens.
    await editor.webview.locator('img').first().waitFor();
    const webview = await (await editor.webview.locator('body').elementHandle()).ownerFrame();
    await webview.evaluate(watch({ 'Run editor': '[data-ref].cursor' }));
    await page.evaluate(
      watch({ Variables: '.debug-variables [aria-level="2"]', 'Call stack': '.debug-call-stack .monaco-list-row' }),
    );

    const motions = { 'Step over': 'F10', 'Step back': 'Control+F10' };
    const samples = [];
    for (let lap = 0; lap < LAPS; lap++) {
      for (const [motion, key] of Object.entries(motions)) {
        for (let step = 0; step < STEPS; step++) {
          await page.keyboard.press(key);
          await setTimeout(REST_MS);
          samples.push({ motion, ...(await page.evaluate(TAKE)), ...(await webview.evaluate(TAKE)) });
        }
      }
    }
    console.log(`Milliseconds from the key to the view's change: median (90th percentile) of ${LAPS * STEPS} steps.\n`);
    console.log(`| Step | ${VIEWS.join(' | ')} |\n|---|---|---|---|`);
    for (const motion of Object.keys(motions)) {
      const own = samples.filter((sample) => sample.motion === motion);
      const cells = VIEWS.map((view) => spread(own.map((sample) => sample[view] - sample.key)));
      console.log(`| ${motion} | ${cells.join(' | ')} |`);
    }
  } finally {
    await editor.close();
    rmSync(workspace, { recursive: true });
  }
}
