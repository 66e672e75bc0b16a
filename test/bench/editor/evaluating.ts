// An evaluation that the real command made, and the annotation of its failures.
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { evaluateIn } from '../../e2e/annotation-support';
import { retac } from '../../support/cli';
import { repeated } from '../stopwatch';
import { primed } from './commands';

/** Far less than anyone takes over a failure. */
const LOOKING_MS = 500;

export async function* evaluating(bench) {
  const { page, webview, workspace, scale, reacting, showing } = bench;
  const failures = 50 * scale;
  rmSync(join(workspace, '.retac/prompts'), { recursive: true, force: true });
  (await evaluateIn(workspace, failures)).close();

  let shown = 1;
  async function labelling() {
    await page.keyboard.press('a');
    await pause(LOOKING_MS);
    return reacting(() => page.keyboard.press('1'), 'h1', `(${++shown})`);
  }
  for (const [way, how] of [
    ['wrong answers', ''],
    ['wrong answers, blind', ', blind'],
  ]) {
    await bench.closeAll();
    await bench.command("Annotate an Evaluation's Failures");
    const opened = await bench.opening(() => bench.row(new RegExp(`^\\s*All ${failures} ${way}`)).click());
    yield [`Opening a queue of failures (50)${how}`, '', [opened]];
    await webview.locator('.item:focus').waitFor();
    yield [`The next failure, after a label${how}`, 150, await repeated(labelling)];
  }
  yield [
    'Showing the label report',
    '',
    [await showing(await primed(bench, 'Show Label Report'), '.tab', 'Labels of')],
  ];

  await bench.closeAll();
  await retac(workspace, ['prompts']);
  appendFileSync(join(workspace, '.retac/prompts/retac/reasoner.md'), '\nBe terse.');
  const quoting = showing(await primed(bench, 'Rerun Evaluation'), '.monaco-dialog-box', 'Rerun first');
  yield ['Quoting a rerun of that evaluation', '', [await quoting]];
  await bench.ui.dialog.getByRole('button', { name: 'Rerun' }).click();
  // By its results, since VS Code may hold back the notice of its end.
  const [started, results] = [Date.now(), join(workspace, 'first-2/results.jsonl')];
  const done = () => (existsSync(results) ? readFileSync(results, 'utf8').split('\n').length - 1 : 0);
  while (done() <= failures) {
    if (Date.now() - started > 120_000) throw new Error('The rerun did not end.');
    await pause(50);
  }
  yield ['Running it', '', [Date.now() - started]];
}
