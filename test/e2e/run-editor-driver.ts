// The run editor in a real VS Code, for its tests, its benchmark and its screenshot.
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pRetry from 'p-retry';
import { SAMPLE_VIDEO } from '../support/paths';
import { startEditor } from './code-server';

/** An editor on a new workspace that holds the sample video. */
export async function startRunEditor(options = {}) {
  const workspace = mkdtempSync(join(tmpdir(), 'retac-workspace-'));
  copyFileSync(SAMPLE_VIDEO, join(workspace, 'room.mp4'));
  const editor = await startEditor(workspace, options);
  const { page, webview, quickInput } = editor;
  const row = (text) => page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();

  /** Types into Go to File until a row with `label` is there. */
  const offer = (text, label = text) =>
    pRetry(
      async () => {
        await page.keyboard.press('Escape');
        await page.keyboard.press('F1');
        await quickInput.fill(text, { timeout: 2000 });
        await row(label).waitFor({ timeout: 2000 });
      },
      { retries: 30, minTimeout: 0 },
    );

  // Until the extension is registered, a run would open as text.
  const registered = () => offer('>ReTAC', 'ReTAC: ').then(() => page.keyboard.press('Escape'));
  await registered();

  async function closeAll() {
    await editor.command('View: Close All Editors');
    await page.locator('iframe.webview').first().waitFor({ state: 'detached' });
  }

  return {
    ...editor,
    workspace,
    row,
    offer,
    closeAll,
    node: (ref) => webview.locator(`[data-ref="${ref}"]`),
    button: (name) => webview.getByRole('button', { name, exact: true }),
    tab: (name) => webview.getByRole('tab', { name }),
    field: (name) => webview.getByRole('textbox', { name, exact: true }),

    /** Copies a run that ships with the sample into the workspace. */
    copy(sample, name) {
      copyFileSync(join(SAMPLE_VIDEO, '..', `${sample}.retac`), join(workspace, name));
      return join(workspace, name);
    },

    /** Opens a file of the workspace by keyboard, as the only editor. */
    async open(name) {
      await closeAll();
      await offer(name);
      await page.keyboard.press('Enter');
      await webview.locator('h1').waitFor();
    },

    async useTheme(name, kind) {
      await editor.command('Preferences: Color Theme');
      await row('Dark').waitFor();
      await quickInput.fill(name);
      await row(name).click();
      await webview.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor();
    },

    async close() {
      await editor.close();
      rmSync(workspace, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
