// The queue in a real VS Code, from a key to the frame that shows its result.
import { setTimeout as pause } from 'node:timers/promises';
import { ANNOTATOR, evaluateIn, openQueue } from '../e2e/annotation-support';
import { startRunEditor } from '../e2e/run-editor-driver';
import { printTimes, STOPWATCH, stopwatchOn } from './stopwatch';

const EACH = 10;
/** Far less than anyone takes over a failure. */
const LOOKING_MS = 500;

export default async function bench() {
  const editor = await startRunEditor({ settings: { 'retac.annotator': ANNOTATOR } });
  try {
    const { page, webview, workspace } = editor;
    (await evaluateIn(workspace, 2 * EACH + 1)).close();
    await page.addInitScript(STOPWATCH);
    const { reacting } = stopwatchOn(webview);
    const rows = [];
    let shown = 1;
    for (const [way, name] of [
      ['wrong answers', 'The next failure, after a label'],
      ['wrong answers, blind', 'The same, blind'],
    ]) {
      await openQueue(editor, `All ${2 * EACH + 1} ${way}`);
      await webview.locator('.item:focus').waitFor();
      const times = [];
      for (let index = 0; index < EACH; index++) {
        await page.keyboard.press('a');
        await pause(LOOKING_MS);
        times.push(await reacting(() => page.keyboard.press('1'), 'h1', `(${++shown})`));
      }
      rows.push([name, 150, times]);
    }
    printTimes(rows);
  } finally {
    await editor.close();
  }
}
