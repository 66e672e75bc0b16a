// An evaluation of 7,086 runs: its commands, and its page in a real VS Code.
import { join } from 'node:path';
import { readEvaluation } from '../../src/evaluation/read';
import { compareEvaluations } from '../../src/evaluation/reports/compare';
import { reportOf } from '../../src/evaluation/reports/report';
import { startRunEditor } from '../e2e/run-editor-driver';
import { large, save } from '../evaluation/made-up';
import { retac } from '../support/cli';
import { printTimes, STOPWATCH, stopwatchOn } from './stopwatch';

const REPEATS = 5;

async function repeated(measure) {
  const times = [];
  while (times.length < REPEATS) times.push(await measure(times.length));
  return times;
}

const timed = (work) =>
  repeated(async () => {
    const start = performance.now();
    const { status, stderr } = await work();
    if (status) throw new Error(stderr);
    return Math.round(performance.now() - start);
  });

export default async function bench() {
  const editor = await startRunEditor();
  try {
    const { page, webview, workspace } = editor;
    const { painted, reacting } = stopwatchOn(webview);
    const [folder, other] = [1, 2].map((seed) => save(join(workspace, `large-${seed}`), large({ seed })));
    await page.addInitScript(STOPWATCH.replace('.item', 'figure svg'));

    async function opening() {
      await editor.closeAll();
      await editor.offer('large-1/evaluation.json', 'large-1');
      await page.evaluate(() =>
        addEventListener('keydown', () => (window.acted = Date.now()), { capture: true, once: true }),
      );
      await page.keyboard.press('Enter');
      // Looking for the webview takes the processor too, so it waits until the page should be there.
      await new Promise((resolve) => setTimeout(resolve, 1500));
      await webview.locator('figure svg').first().waitFor();
      return (await painted()) - (await page.evaluate(() => window.acted));
    }

    async function listing() {
      await editor.tab('Summary').click();
      return reacting(() => editor.tab('Runs').click(), '.tally', '7,086 runs');
    }

    const evaluations = [folder, other].map(readEvaluation);
    printTimes([
      ['Opening 7,086 runs, first in a new profile', 1000, [await opening()]],
      ['Opening 7,086 runs', 1000, await repeated(opening)],
      ['Listing them', '', await repeated(listing)],
      ['Reading them', '', await timed(() => readEvaluation(folder))],
      ['Every table, with intervals', '', await timed(() => reportOf(evaluations.slice(0, 1)))],
      ['Pairing two', '', await timed(() => compareEvaluations(...evaluations))],
      ['`retac report`, whole command', '', await timed(() => retac(workspace, ['report', folder]))],
    ]);
  } finally {
    await editor.close();
  }
}
