// From the user's key or click to the frame that shows its result, in a real VS Code with the packaged extension.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { startRunEditor } from '../e2e/run-editor-driver';
import { retac } from '../support/cli';
import { printTimes, STOPWATCH, stopwatchOn } from './stopwatch';

const REPEATS = 7;
const BRANCHES = 50;

export default async function bench() {
  const editor = await startRunEditor();
  try {
    const { page, webview, workspace } = editor;
    const { painted, reacting } = stopwatchOn(webview);

    async function opening(name) {
      await editor.closeAll();
      await editor.offer(name);
      await page.evaluate(() =>
        addEventListener('keydown', () => (window.acted = Date.now()), { capture: true, once: true }),
      );
      await page.keyboard.press('Enter');
      // Looking for the webview takes the processor too, so it waits until the run should be there.
      await new Promise((resolve) => setTimeout(resolve, 1500));
      await webview.locator('.item').first().waitFor();
      return (await painted()) - (await page.evaluate(() => window.acted));
    }

    const repeated = async (measure) => {
      const times = [];
      for (let index = 0; index < REPEATS; index++) times.push(await measure(index));
      return times;
    };

    editor.copy('scripted', 'scripted.retac');
    const rules = editor.copy('rules', 'rules.retac');
    copyFileSync(rules, join(workspace, 'branches.retac'));
    for (let index = 1; index < BRANCHES; index++) {
      const edit = [
        'edit',
        'branches.retac',
        'evidence/s3.1',
        '--set',
        `value=${21 + (index % 12)}`,
        '--set',
        `claim="Take ${index}"`,
      ];
      const { status, stderr } = await retac(workspace, edit);
      if (status !== 0) throw new Error(stderr);
    }
    await page.addInitScript(STOPWATCH);

    const rows = [['Opening the first run of a new profile', 500, [await opening('scripted.retac')]]];
    await webview.locator('.viewer img').waitFor();
    rows.push(['Opening a run', 500, await repeated(() => opening('scripted.retac'))]);
    rows.push([`Opening a run of ${BRANCHES} branches`, 1000, await repeated(() => opening('branches.retac'))]);

    await opening('scripted.retac');
    const refs = ['evidence/e1@0', 'reasoning@1', 'evidence/s1.1@0'];
    const selecting = (shown) => (index) => {
      const ref = refs[index % refs.length];
      return reacting(() => editor.node(ref).click(), ...shown(ref));
    };
    rows.push([
      'Selecting: graph and frame',
      50,
      await repeated(selecting((ref) => [`[data-ref="${ref}"][aria-pressed=true]`])),
    ]);
    await editor.node('plan@0').click();
    rows.push([
      'Selecting: the form too',
      50,
      await repeated(selecting((ref) => ['.inspector:has(.fields) h2', ref.split('@')[0]])),
    ]);

    const previewing = async () => {
      await editor.field('value').selectText();
      const time = await reacting(() => page.keyboard.press('2'), '.forecast', 'Reruns');
      await editor.button('Discard').click();
      return time;
    };
    rows.push(['Previewing an edit', 100, await repeated(previewing)]);

    await editor.command('Developer: Show Running Extensions');
    const listed = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'ReTAC' });
    const activation = Number(/(\d+)ms/.exec(await listed.locator('.activation-time').innerText())[1]);
    rows.push(['Activation, as VS Code reports it', 50, [activation]]);

    printTimes(rows);
  } finally {
    await editor.close();
  }
}
