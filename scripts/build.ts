import { rmSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';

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
  build({
    ...node,
    entryPoints: ['src/extension.ts'],
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
    // Libraries probe for it to detect a browser, and the extension host logs an error for each look.
    define: { navigator: 'undefined' },
  }),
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
