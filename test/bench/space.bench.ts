// From letting go of a box to the new answer on screen, and what 500,000 points cost, in a real VS Code.
import { setTimeout as sleep } from 'node:timers/promises';
import { startRunEditor } from '../e2e/run-editor-driver';
import { doubleCloud, dragOnFrame, OVER_THE_TABLE, spaceSample } from '../support/space-sample';
import { printTimes, repeated, stopwatchOn } from './stopwatch';

export default async function bench() {
  const editor = await startRunEditor();
  try {
    const { page, webview, workspace } = editor;
    const { reacting } = await stopwatchOn(editor);
    const show3d = () => reacting(() => editor.tab('3D').click(), '.legend', ' points ·');
    async function dragging() {
      // A hand takes about this long over a drag.
      const release = () => sleep(300).then(() => reacting(() => page.mouse.up(), 'header .foreseen'));
      const time = await dragOnFrame(page, webview, ...OVER_THE_TABLE, release);
      await editor.button('Discard').click();
      await webview.locator('header .foreseen').waitFor({ state: 'detached' });
      return time;
    }

    spaceSample(workspace, 'distance.retac');
    await editor.open('distance.retac');
    await webview.locator('.viewer img').waitFor();
    const rows = [['First 3D view of the sample, rebuilding its points', 'none', [await show3d()]]];
    rows.push(['Letting go of the first box, to the new answer', 300, [await dragging()]]);
    rows.push(['Letting go of a box beside the 3D view', 300, await repeated(dragging)]);
    await editor.tab('Frames').click();
    rows.push(['Letting go of a box in Frames', 300, await repeated(dragging)]);

    await doubleCloud(spaceSample(workspace, 'large.retac'));
    await editor.open('large.retac');
    rows.push(['Showing the 3D tab, thinned to 500,000 points', 'none', [await show3d()]]);
    const turning = () =>
      webview.locator('.holder').evaluate(async (holder) => {
        const started = performance.now();
        holder.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowLeft', bubbles: true }));
        await new Promise((drawn) => requestAnimationFrame(drawn));
        // Reading a pixel waits for the drawing to end.
        const gl = holder.querySelector('canvas').getContext('webgl2');
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        return Math.round(performance.now() - started);
      });
    rows.push(['Turning 500,000 points by one step (with no GPU, in software)', 'none', await repeated(turning)]);
    printTimes(rows);
  } finally {
    await editor.close();
  }
}
