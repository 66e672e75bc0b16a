// Builds a VSIX: `package.ts [FILE] [--target win32-x64]`. Native packages cannot be bundled, so they travel in
// dist/node_modules.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import * as z from 'zod';
import manifest from '../package.json';

/** onnxruntime has no build for Intel Macs or for musl. */
const Target = z.enum(['linux-x64', 'linux-arm64', 'win32-x64', 'win32-arm64', 'darwin-arm64']);
const NATIVE = ['node-av', 'onnxruntime-node', 'sharp'];
/** Needed only by install scripts, which never run, for WebRTC, and by builds of Node that VS Code does not use. */
const UNUSED = /^(adm-zip|global-agent|unzipper|werift)$|-mingw$|linuxmusl|wasm32/;

const here = `${process.platform}-${process.arch}`;
const { values, positionals } = parseArgs({ allowPositionals: true, options: { target: { type: 'string' } } });
const target = Target.parse(values.target ?? here);

const Dependencies = z.record(z.string(), z.string()).default({});
const Manifest = z.object({ dependencies: Dependencies, optionalDependencies: Dependencies });

/** The target's packages, at the locked versions. */
function install(folder: string) {
  const [os = '', cpu = ''] = target.split('-');
  for (const file of ['package.json', 'package-lock.json']) cpSync(file, join(folder, file));
  const command = `npm ci --omit=dev --ignore-scripts --no-audit --no-fund --os=${os} --cpu=${cpu} --libc=glibc`;
  execSync(command, { cwd: folder, stdio: 'inherit' });
  return join(folder, 'node_modules');
}

function nativePackages(modules: string) {
  const found = new Set(NATIVE);
  for (const name of found) {
    const { dependencies, optionalDependencies } = Manifest.parse(
      JSON.parse(readFileSync(join(modules, name, 'package.json'), 'utf8')),
    );
    for (const needed of Object.keys({ ...dependencies, ...optionalDependencies })) {
      if (!UNUSED.test(needed) && existsSync(join(modules, needed))) found.add(needed);
    }
  }
  // npm passes over an optional package that it could not download.
  for (const prefix of ['@seydx/node-av', '@img/sharp'])
    if (![...found].some((name) => name.startsWith(`${prefix}-${target}`)))
      throw new Error(`${prefix}-${target} is not installed.`);
  return found;
}

function isShipped(path: string) {
  const [, platform, arch] = /^onnxruntime-node\/bin\/[^/]+\/([^/]+)\/([^/]+)/.exec(path) ?? [];
  // macOS's library comes twice, and is loaded by its short name.
  const isSpare = /\.(map|d\.[cm]?ts)$|libonnxruntime(\.\d+){3}\.dylib$/.test(path);
  return !isSpare && (!platform || `${platform}-${arch ?? ''}` === target);
}

const scratch = mkdtempSync(join(tmpdir(), 'retac-vsix-'));
const staging = join(scratch, 'extension');
try {
  const modules = target === here ? 'node_modules' : install(join(scratch, 'packages'));
  const own = await listFiles({ packageManager: PackageManager.None });
  for (const file of own.filter(isShipped)) cpSync(file, join(staging, file));
  for (const name of nativePackages(modules)) {
    cpSync(join(modules, name), join(staging, 'dist/node_modules', name), {
      recursive: true,
      dereference: true,
      filter: (file) => isShipped(relative(modules, file).split(sep).join('/')),
    });
  }
  cpSync('.vscodeignore', join(staging, '.vscodeignore'));
  await createVSIX({
    cwd: staging,
    packagePath: resolve(positionals[0] ?? `${manifest.name}-${target}.vsix`),
    target,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
