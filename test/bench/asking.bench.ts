// From the key that submits a question about a new video to the first painted box, in a real VS Code with the packaged extension.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startRunEditor } from '../e2e/run-editor-driver';
import { retac } from '../support/cli';
import { clip } from './clips';
import { printTimes, stopwatchOn } from './stopwatch';

const REPEATS = 3;
const TYPING_MS = 3000;
const CLIPS = {
  'A minute of 1080p': { size: '1920:1080', seconds: 60, keyframes: 30 },
  'The same with a keyframe every 250': { size: '1920:1080', seconds: 60, keyframes: 250 },
  'Ten minutes of it': { size: '1920:1080', seconds: 60, keyframes: 250, times: 10 },
};

export default async function bench() {
  const editor = await startRunEditor();
  try {
    const { page, workspace, quickInput } = editor;
    const { opening } = await stopwatchOn(editor, '.viewer .box');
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
      const time = await opening(() => page.keyboard.press('Enter'));
      await editor.button('Cancel').click();
      await editor.button('Cancel').waitFor({ state: 'detached' });
      await editor.closeAll();
      return time;
    }

    const rows = [['The sample, first in a new profile', 1500, [await asking('room.mp4', TYPING_MS)]]];
    const videos = [['The sample', 'room.mp4']];
    if (process.env.RETAC_TEST_DATA) {
      for (const [name, made] of Object.entries(CLIPS)) {
        copyFileSync(clip(made), join(workspace, `clip-${videos.length}.mp4`));
        videos.push([name, `clip-${videos.length}.mp4`]);
      }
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
