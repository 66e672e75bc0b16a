import { join } from 'node:path';
import { buildSync } from 'esbuild';

/** VS Code loads a suite as CommonJS. */
export function bundleSuite(folder) {
  const outfile = join(folder, 'suite.cjs');
  const entryPoints = [join(import.meta.dirname, 'suite.ts')];
  buildSync({
    entryPoints,
    outfile,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    mainFields: ['module', 'main'],
    loader: { '.md': 'text' },
    external: ['vscode'],
  });
  return outfile;
}
