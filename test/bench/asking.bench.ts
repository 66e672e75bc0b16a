// From the key that submits a question about a new video to the first painted box, in a real VS Code with the packaged extension.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startRunEditor } from '../e2e/run-editor-driver';
import { retac } from '../support/cli';
import { clip } from './clips';
import { printTimes, STOPWATCH, stopwatchOn } from './stopwatch';

const REPEATS = 3;
const TYPING_MS = 3000;

export default async function bench() {
  const editor = await startRunEditor();
  try {
    const { page, webview, workspace, quickInput } = editor;
    const { painted } = stopwatchOn(webview);
    await page.addInitScript(STOPWATCH.replace('.item', '.viewer .box'));
    // Downloads the weights, if need be.
    await retac(workspace, ['run', 'room.mp4', '--question', 'Which appears first: couch or tv?', '--frames', '1']);

    /** The cache is empty and the worker is new, since the last run was cancelled. Each first frame shows a choice. */
    async function asking(video, typingMs) {
      rmSync(join(workspace, '.retac'), { recursive: true, force: true });
      await editor.command('ReTAC: Ask About This Video');
      await editor.row(video).click();
      await page.locator('.quick-input-title', { hasText: `Ask about ${video}` }).waitFor();
      await quickInput.fill('Which appears first? A. couch B. refrigerator C. tv');
      await pause(typingMs);
      await page.evaluate(() =>
        addEventListener('keydown', () => (window.acted = Date.now()), { capture: true, once: true }),
      );
      await page.keyboard.press('Enter');
      // Looking for the webview takes the processor too, so it waits until the box should be there.
      await pause(2000);
      await webview.locator('.viewer .box').first().waitFor();
      const time = (await painted()) - (await page.evaluate(() => window.acted));
      await editor.button('Cancel').click();
      await editor.button('Cancel').waitFor({ state: 'detached' });
      await editor.closeAll();
      return time;
    }

    const rows = [['The sample, first in a new profile', 1500, [await asking('room.mp4', TYPING_MS)]]];
    const videos = [['The sample', 'room.mp4']];
    if (process.env.RETAC_TEST_DATA) {
      copyFileSync(clip({ size: '1920:1080', seconds: 60, keyframes: 30 }), join(workspace, 'minute.mp4'));
      videos.push(['A minute of 1080p', 'minute.mp4']);
    }
    for (const [name, video] of videos) {
      for (const typingMs of [TYPING_MS, 0]) {
        const times = [];
        while (times.length < REPEATS) times.push(await asking(video, typingMs));
        rows.push([`${name}, ${typingMs ? `${typingMs / 1000} s` : 'no time'} to type`, 1500, times]);
      }
    }
    printTimes(rows);
  } finally {
    await editor.close();
  }
}
