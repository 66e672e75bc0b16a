import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const layers = (...names) => ({
  regex: `^(\\.\\./)+(src/)?(${names.join('|')})(/|$)`,
  message: 'See the import rules in ARCHITECTURE.md.',
});
const vscode = { regex: '^vscode$', message: 'Only src/editor and src/extension.ts know VS Code.' };
const native = {
  regex: '^(node-av|onnxruntime-node|sharp)(/|$)|/worker/(media|perception|reconstruction)/',
  allowTypeImports: true,
  message: 'Native code runs in the worker process only.',
};
const toolkit = { regex: '^@vscode/webview-ui-toolkit', message: 'Import controls from webview/controls.' };
const node = { regex: '^node:', message: 'This code does no I/O of its own.' };
const interfaces = ['editor', 'cli', 'debug'];
const studies = ['evaluation', 'annotation', 'exchange'];
const above = ['runs', ...studies, ...interfaces];

const forbid = (files, ...patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});
const hostCode = {
  ...layers(
    'storage',
    'agents',
    'models',
    'prompts',
    'operations',
    'worker',
    'runs(?!/wording)',
    'editor',
    'cli',
    'debug',
  ),
  allowTypeImports: true,
};

export default defineConfig(
  { ignores: ['dist', '.retac', '.vscode-test'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}', 'scripts/**/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': 'off',
    },
  },
  { files: ['webview/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['src/**', 'webview/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: "ImportDeclaration[source.value='zod'] > ImportSpecifier[imported.name='z']",
          message: 'Write `import * as z`: the named form bundles every locale, which slows each start.',
        },
      ],
    },
  },
  {
    files: ['src/editor/**'],
    ignores: ['src/editor/commands/dialogs.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['showQuickPick', 'showInputBox', 'createQuickPick', 'createInputBox'].map((property) => ({
          property,
          message: 'Use commands/dialogs, whose dialogs stay open when a page takes the focus.',
        })),
      ],
    },
  },
  forbid(['src/**'], vscode, native),
  forbid(['src/editor/**', 'src/extension.ts'], native, layers('cli')),
  forbid(
    studies.map((name) => `src/${name}/**`),
    vscode,
    native,
    layers(...interfaces),
  ),
  forbid(['src/runs/**'], vscode, native, layers(...studies, ...interfaces)),
  forbid(
    ['src/geometry/**'],
    vscode,
    native,
    node,
    layers('graph', 'storage', 'agents', 'models', 'operations', 'worker', ...above),
  ),
  forbid(['src/graph/**'], vscode, native, layers('agents', 'models', 'prompts', 'operations', 'storage', ...above)),
  forbid(['src/storage/**'], vscode, native, layers('agents', 'models', 'operations', ...above)),
  forbid(['src/models/**', 'src/operations/**', 'src/prompts/**'], vscode, native, layers('agents', ...above)),
  forbid(['src/agents/**'], vscode, native, node, layers('storage', 'worker', ...above)),
  forbid(['src/debug/**'], vscode, native, layers('agents', 'editor', 'cli')),
  forbid(['src/worker/**'], vscode, layers('agents', 'models', ...above)),
  forbid(['webview/**'], vscode, node, toolkit, hostCode),
  forbid(['webview/standalone/**'], vscode, node, toolkit),
  forbid(['webview/controls.tsx'], vscode, node, hostCode),
);
