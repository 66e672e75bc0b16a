import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { build, transform, type BuildOptions, type Plugin } from 'esbuild';

const common: BuildOptions = {
  bundle: true,
  outdir: 'dist',
  loader: { '.md': 'text', '.ttf': 'file' },
  minify: true,
  logLevel: 'warning',
  sourcemap: 'linked',
};

const node: BuildOptions = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

// Bundled CommonJS packages expect these, which ES modules lack.
const COMMONJS = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename;`;

const EXTENSION = resolve('src/extension.ts');

/**
 * esbuild makes a chunk for each set of features that share some code, which would scatter what activation needs over
 * many files. If every feature imports all of that, it stays in one.
 */
const activationInOneChunk: Plugin = {
  name: 'activation-in-one-chunk',
  setup(plugin) {
    plugin.onResolve({ filter: /^\./ }, ({ kind, path, importer, resolveDir }) =>
      kind === 'dynamic-import' && importer.startsWith(dirname(EXTENSION))
        ? { path: relative('.', resolve(resolveDir, path)), namespace: 'feature' }
        : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: 'feature' }, ({ path }) => ({
      contents: `import ${JSON.stringify(EXTENSION)}; export * from ${JSON.stringify(resolve(path))};`,
      resolveDir: '.',
    }));
  },
};

/** Otherwise each module requires `vscode` for itself, and makes its own copy of the whole API. */
const vscodeOnce: Plugin = {
  name: 'vscode-once',
  setup(plugin) {
    plugin.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'api' ? { external: true } : { path, namespace: 'api' },
    );
    plugin.onLoad({ filter: /./, namespace: 'api' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

/**
 * Activation must not read the code of features that are not in use. esbuild splits only ES modules, and the extension
 * host loads those slowly, so each chunk is then turned into CommonJS.
 */
async function buildExtension() {
  const { outputFiles } = await build({
    ...node,
    entryPoints: [EXTENSION],
    plugins: [activationInOneChunk, vscodeOnce],
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/editor-[name]-[hash]',
    outExtension: { '.js': '.cjs' },
    // Libraries probe for it to detect a browser, and the extension host logs an error for each look.
    define: { navigator: 'undefined' },
    sourcemap: 'inline',
    write: false,
  });
  for (const { path, text } of outputFiles) {
    const options = { format: 'cjs', supported: { 'dynamic-import': false }, minify: true, sourcemap: true } as const;
    const { code, map } = await transform(text, options);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${code}//# sourceMappingURL=${basename(path)}.map\n`);
    writeFileSync(`${path}.map`, map);
  }
}

rmSync('dist/chunks', { recursive: true, force: true });
await Promise.all([
  build({
    ...node,
    entryPoints: { worker: 'src/worker/main.ts', cli: 'src/cli/main.ts', index: 'src/index.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['node-av', 'onnxruntime-node', 'sharp'],
    banner: { js: COMMONJS },
  }),
  buildExtension(),
  build({
    ...common,
    entryPoints: {
      evaluation: 'webview/evaluation/main.tsx',
      standalone: 'webview/standalone/main.ts',
      space: 'webview/space/stage/main.ts',
      webview: 'webview/main.tsx',
    },
    target: 'chrome130',
    define: { 'process.env.NODE_ENV': '"production"' },
  }),
]);
