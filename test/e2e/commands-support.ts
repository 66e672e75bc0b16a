import { copyFileSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { SAMPLE_VIDEO } from '../support/paths';

/** A folder with the sample's video, for a whole test file. */
export function videoWorkspace() {
  const folder = mkdtempSync(join(tmpdir(), 'retac-e2e-'));
  copyFileSync(SAMPLE_VIDEO, join(folder, 'room.mp4'));
  const runs = join(folder, '.retac/runs');
  return {
    folder,
    /** Oldest first. */
    runs: () =>
      (existsSync(runs) ? readdirSync(runs) : [])
        .filter((name) => name.endsWith('.retac'))
        .map((name) => join(runs, name))
        .sort((a, b) => statSync(a).birthtimeMs - statSync(b).birthtimeMs),
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
}

export const eventually = (read) => expect.poll(read, { timeout: 90_000, interval: 100 });

/** Parts of VS Code's own interface. */
export function partsOf({ page, quickInput }) {
  const step = (title) => page.locator('.quick-input-title', { hasText: title }).waitFor();
  const row = (text) => page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();
  return {
    step,
    row,
    /** Types into the quick input of that title, and accepts. */
    async answer(title, text, offered) {
      await step(title);
      await quickInput.fill(text);
      if (offered) await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: offered }).waitFor();
      await quickInput.press('Enter');
    },
    /** Types into the file dialog, which overwrites what is typed before it has listed its first folder. */
    async typePath(path) {
      await page.locator('.quick-input-list').getByText('..', { exact: true }).waitFor();
      await quickInput.fill(path);
    },
    notice: (text) => page.locator('.notification-list-item', { hasText: text }).first(),
    dialog: page.locator('.monaco-dialog-box'),
    tab: (name) => page.locator('.tabs-container .tab', { hasText: name }).first(),
    treeRow: (text) => page.locator('.sidebar .monaco-list-row', { hasText: text }).first(),
  };
}
