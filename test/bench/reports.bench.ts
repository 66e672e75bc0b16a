// An evaluation's page in a real VS Code, with a tenth of VSI-Bench-Debiased in three trials, and with all of it.
import { join } from 'node:path';
import { startRunEditor } from '../e2e/run-editor-driver';
import { large, save } from '../evaluation/made-up';
import { printTimes, repeated, stopwatchOn } from './stopwatch';

export default async function bench() {
  const editor = await startRunEditor();
  try {
    const { page, workspace } = editor;
    const { opening, reacting } = await stopwatchOn(editor, 'figure svg');
    const whole = large();
    save(join(workspace, 'whole'), whole);
    save(join(workspace, 'tenth'), { ...whole, outcomes: whole.outcomes.filter((_, index) => index % 2362 < 236) });

    async function open(name) {
      await editor.closeAll();
      await editor.offer(`${name}/evaluation.json`, name);
      return opening(() => page.keyboard.press('Enter'));
    }
    async function list() {
      await editor.tab('Summary').click();
      return reacting(() => editor.tab('Runs').click(), '.tally', ' runs');
    }
    const measure = async (name) => [await repeated(() => open(name)), await repeated(list)];

    const first = await open('whole');
    const [usual, tenfold] = [await measure('tenth'), await measure('whole')];
    const rows = [
      ['Opening an evaluation', 1000, usual[0], tenfold[0]],
      ['Listing its runs', '', usual[1], tenfold[1]],
    ];
    printTimes(rows, ['708 runs', '7,086 runs']);
    console.log(`\nThe first opening of the larger, in a new profile, took ${first}.`);
  } finally {
    await editor.close();
  }
}
