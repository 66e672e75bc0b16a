import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { retac } from '../support/cli';
import { partsOf } from './commands-support';
import { button, editor, page, sees, shareEditor, showsPicture, webview } from './run-editor-steps';

shareEditor({ settings: { 'retac.frames': 600 } });

beforeAll(async () => {
  const { workspace } = editor;
  const looped = ['-v', 'error', '-stream_loop', '39', '-i', 'room.mp4', '-c', 'copy', 'long.mp4'];
  execFileSync('ffmpeg', looped, { cwd: workspace });
  // Downloads the weights, if need be.
  await retac(workspace, ['op', 'object_detection', 'room.mp4', '--frames', '1', '--args', '{"objects":["tv"]}']);
});

async function ask() {
  await editor.command('ReTAC: Ask About This Video');
  await editor.row('long.mp4').click();
  await partsOf(editor).answer('Ask about long.mp4', 'Which appears first? A. couch B. tv');
  await sees('.sampling', 'no part of the run');
}

test('frames and boxes show while a long video is sampled, and cancelling then leaves no tab and no run', async () => {
  await ask();
  await sees('.viewer .box', 'couch');
  await showsPicture();
  if (process.env.RETAC_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.RETAC_SCREENSHOTS, 'prelude.png') });
  await button('Cancel').click();
  await partsOf(editor).tab('.retac').waitFor({ state: 'detached' });
  expect(existsSync(join(editor.workspace, '.retac/runs'))).toBe(false);
});

test('the run takes over in the same tab', async () => {
  await ask();
  await sees('[data-ref="record/s1@0"]', 'couch');
  await sees('.caption', 'of 600');
  expect(await webview.locator('.sampling').count()).toBe(0);
  expect(await page.locator('.tabs-container .tab').count()).toBe(1);
  await button('Cancel').click();
  await button('Resume').waitFor();
});

test('a long filmstrip has thumbnails wherever it is scrolled to', async () => {
  await webview.locator('.filmstrip').evaluate((strip) => (strip.scrollLeft = strip.scrollWidth / 2));
  await webview.locator('#frame-303').click();
  await sees('.caption', 'Frame 303');
  await page.keyboard.press('End');
  await webview.locator('#frame-599').click();
  await sees('.caption', 'Frame 599');
  expect(await webview.locator('.filmstrip [role=option]').count()).toBeLessThan(100);
});
