// The package as its users get it: packed, and installed outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT, TOOLS } from './support/paths';

const folder = mkdtempSync(join(tmpdir(), 'retac-install-'));
const [clone, project] = ['clone', 'my project'].map((name) => join(folder, name));
const env = { ...process.env, OPENAI_BASE_URL: '', RETAC_MODELS: join(folder, 'models.json') };
const run = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd, env }).then(
    ({ stdout }) => stdout,
    ({ message, stdout }) => Promise.reject(new Error(`${message}\n${stdout}`)),
  );
let packed;

beforeAll(async () => {
  const tracked = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of tracked.split('\0').filter(Boolean)) cpSync(join(ROOT, file), join(clone, file));
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const words of [['init'], ['add', '.'], [...author, 'commit', '-m', 'All']]) await run(clone, 'git', ...words);
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
  await run(clone, 'npm', 'run', 'prepare');
  [packed] = JSON.parse(await run(clone, 'npm', 'pack', '--json'));
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{"type": "module"}');
  const quickly = ['--prefer-offline', '--no-audit'];
  await run(project, 'npm', 'install', '--ignore-scripts', ...quickly, join(clone, packed.filename), '@types/node@20');
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the tarball holds no source, test or map', () => {
  expect(packed.files.map(({ path }) => path).filter((path) => /^(src|test)\/|\.map$/.test(path))).toEqual([]);
});

test('its command runs the sample, and exports it as a page', async () => {
  const retac = (...args) => run(project, 'npx', '--no', 'retac', ...args);
  const video = 'node_modules/retac-debugger/media/sample/room.mp4';
  const asking = ['--question', 'Which appears first: the refrigerator or the clock?', '--frames', '8'];
  const made = JSON.parse(await retac('run', video, ...asking, '--json'));
  expect(made).toMatchObject({ status: 'VERIFIED', answer: 'clock' });
  await retac('export', made.file, '--format', 'html', '--out', 'run.html');
  expect(readFileSync(join(project, 'run.html'), 'utf8')).toContain('data:font/ttf');
});

test("it installs from a git URL with the README's command, and runs the sample", async () => {
  const [command] = /(?<=`)[^`]*npm install (?=URL`)/.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  const other = join(folder, 'from git');
  mkdirSync(other);
  writeFileSync(join(other, 'package.json'), '{}');
  // npm hands this checkout's own settings down to its tests.
  await run(other, 'sh', '-c', `unset npm_config_ignore_scripts; ${command} "$0"`, `git+file://${clone}`);
  const asking = ['--question', 'Which appears first: the refrigerator or the clock?', '--frames', '8', '--json'];
  const made = await run(
    other,
    'npx',
    '--no',
    'retac',
    'run',
    'node_modules/retac-debugger/media/sample/room.mp4',
    ...asking,
  );
  expect(JSON.parse(made)).toMatchObject({ status: 'VERIFIED', answer: 'clock' });
});

test("the library's example prints what it says, and its types are real", async () => {
  const [example] = /(?<=```js\n)[^]*?(?=```)/.exec(readFileSync(join(ROOT, 'docs/library.md'), 'utf8'));
  writeFileSync(join(project, 'example.js'), example);
  expect((await run(project, process.execPath, 'example.js')).trim().split('\n')).toEqual(
    example.match(/(?<=\); \/\/ ).*/g),
  );

  const wrong = [
    "workspace.ask({ media: [], question: '', options: { detector: 'none' } })",
    "readRun('').nodes[0].sumary",
  ];
  writeFileSync(join(project, 'example.ts'), example + wrong.map((line) => `// @ts-expect-error\n${line};\n`).join(''));
  const strictly = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
  await run(project, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), ...strictly, 'example.ts');
});

test('the workflow passes actionlint', async () => {
  expect(await run(ROOT, join(TOOLS, 'actionlint/bin/actionlint'), '.github/workflows/ci.yml')).toBe('');
});
