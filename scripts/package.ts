// Builds this platform's VSIX. Native packages cannot be bundled, so they travel in dist/node_modules.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import * as z from 'zod';
import manifest from '../package.json';

const target = `${process.platform}-${process.arch}`;
const Dependencies = z.record(z.string(), z.string()).default({});
const Manifest = z.object({ dependencies: Dependencies, optionalDependencies: Dependencies });

/** Needed only by install scripts, which never run, and for WebRTC. */
const UNUSED = new Set(['adm-zip', 'global-agent', 'unzipper', 'werift']);

function withDependencies(names: readonly string[]) {
  const found = new Set(names);
  for (const name of found) {
    const { dependencies, optionalDependencies } = Manifest.parse(
      JSON.parse(readFileSync(join('node_modules', name, 'package.json'), 'utf8')),
    );
    for (const needed of Object.keys({ ...dependencies, ...optionalDependencies })) {
      if (!UNUSED.has(needed) && existsSync(join('node_modules', needed))) found.add(needed);
    }
  }
  return found;
}

function isShipped(file: string) {
  const path = relative('node_modules', file).split(sep).join('/');
  const [, platform, arch] = /^onnxruntime-node\/bin\/[^/]+\/([^/]+)\/([^/]+)/.exec(path) ?? [];
  return !/\.(map|d\.[cm]?ts)$/.test(path) && (!platform || `${platform}-${arch ?? ''}` === target);
}

const staging = mkdtempSync(join(tmpdir(), 'retac-vsix-'));
try {
  const own = await listFiles({ packageManager: PackageManager.None });
  for (const file of own.filter((name) => !name.endsWith('.map'))) cpSync(file, join(staging, file));
  for (const name of withDependencies(Object.keys(manifest.dependencies))) {
    cpSync(join('node_modules', name), join(staging, 'dist/node_modules', name), {
      recursive: true,
      dereference: true,
      filter: isShipped,
    });
  }
  cpSync('.vscodeignore', join(staging, '.vscodeignore'));
  await createVSIX({
    cwd: staging,
    packagePath: resolve(process.argv[2] ?? `${manifest.name}-${target}.vsix`),
    target,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  rmSync(staging, { recursive: true, force: true });
}
