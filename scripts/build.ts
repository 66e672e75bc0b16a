import { build, type BuildOptions } from 'esbuild';

const common: BuildOptions = {
  bundle: true,
  outdir: 'dist',
  loader: { '.md': 'text', '.ttf': 'file' },
  logLevel: 'warning',
  sourcemap: 'linked',
};

const node: BuildOptions = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

await Promise.all([
  build({
    ...node,
    entryPoints: { worker: 'src/worker/main.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['node-av', 'onnxruntime-node', 'sharp'],
    // Bundled CommonJS packages call `require`, which ES modules lack.
    banner: { js: "import { createRequire as __cr } from 'node:module'; const require = __cr(import.meta.url);" },
  }),
]);
