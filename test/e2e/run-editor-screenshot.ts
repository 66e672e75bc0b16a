// Makes the pictures in the docs: `npm run build && npx tsx test/e2e/run-editor-screenshot.ts`.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { ROOT } from '../support/paths';
import { spaceSample } from '../support/space-sample';
import { startRunEditor } from './run-editor-driver';

const folder = join(ROOT, 'media/readme');
const editor = await startRunEditor({
  viewport: { width: 1600, height: 900 },
  settings: { 'breadcrumbs.enabled': false, 'workbench.editor.enablePreview': false },
});
const { page, webview } = editor;

async function photograph(name) {
  await webview.locator('.viewer img').waitFor();
  await webview.locator('body').evaluate(() => {
    document.activeElement.blur();
    return Promise.all([...document.images].map((image) => Object.assign(image, { loading: 'eager' }).decode()));
  });
  await page.mouse.move(0, 0);
  mkdirSync(folder, { recursive: true });
  const picture = await page.locator('.part.editor').screenshot();
  await sharp(picture).png({ compressionLevel: 9, adaptiveFiltering: true }).toFile(join(folder, name));
}

try {
  editor.copy('scripted', 'scripted.retac');
  await editor.command('View: Close Primary Side Bar');
  await editor.open('scripted.retac');
  await editor.node('evidence/s1.1@0').click();
  await editor.field('claim').waitFor();
  await photograph('run-editor.png');

  // Tall enough for the whole graph above the 3D view.
  await page.setViewportSize({ width: 1600, height: 1200 });
  spaceSample(editor.workspace, 'distance.retac');
  await editor.open('distance.retac');
  await editor.tab('3D').click();
  await webview.locator('.legend', { hasText: ' points ·' }).waitFor();
  await webview.locator('.shape-labels .measure').click();
  await webview.locator('.inspector .fields').waitFor();
  await photograph('space.png');
} finally {
  await editor.close();
}
