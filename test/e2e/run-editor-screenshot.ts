// Makes the README's picture: `npm run build && npx tsx test/e2e/run-editor-screenshot.ts`.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { ROOT } from '../support/paths';
import { startRunEditor } from './run-editor-driver';

const folder = join(ROOT, 'media/readme');
const editor = await startRunEditor({
  viewport: { width: 1600, height: 900 },
  settings: { 'breadcrumbs.enabled': false, 'workbench.editor.enablePreview': false },
});
try {
  const { page, webview } = editor;
  editor.copy('scripted', 'scripted.retac');
  await editor.command('View: Close Primary Side Bar');
  await editor.open('scripted.retac');
  await editor.node('evidence/s1.1@0').click();
  await editor.field('claim').waitFor();
  await webview.locator('.viewer img').waitFor();
  await webview.locator('body').evaluate(() => {
    document.activeElement.blur();
    return Promise.all([...document.images].map((image) => Object.assign(image, { loading: 'eager' }).decode()));
  });
  await page.mouse.move(0, 0);
  mkdirSync(folder, { recursive: true });
  const picture = await page.locator('.part.editor').screenshot();
  await sharp(picture).png({ compressionLevel: 9, adaptiveFiltering: true }).toFile(join(folder, 'run-editor.png'));
} finally {
  await editor.close();
}
