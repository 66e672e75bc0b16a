// Runs the API suite in a desktop VS Code, which it downloads. Build first.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { ROOT } from '../../support/paths';
import { bundleSuite } from './bundle';

const folder = mkdtempSync(join(tmpdir(), 'retac-'));
const workspace = join(folder, 'workspace');
mkdirSync(workspace);
try {
  await runTests({
    version: process.env.VSCODE_VERSION,
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: bundleSuite(folder),
    extensionTestsEnv: { RETAC_MODELS: join(folder, 'models.json') },
    launchArgs: [workspace, '--disable-extensions', `--user-data-dir=${join(folder, 'data')}`],
  });
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
