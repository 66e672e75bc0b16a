// What the built extension reads when VS Code activates it, with a stand-in for VS Code that accepts every call.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sum } from '../src/lists';
import { ROOT } from './support/paths';

const ACTIVATE = `
  const anything = new Proxy(function () {}, {
    get: (target, name) =>
      name === 'prototype' ? target.prototype
      : name === Symbol.iterator ? () => [].values()
      : name === Symbol.toPrimitive ? () => ''
      : name === 'then' ? undefined
      : name === 'getConfiguration' ? () => new Map()
      : anything,
    set: () => true,
    apply: () => anything,
    construct: () => anything,
  });
  const api = require('node:fs').readFileSync('node_modules/@types/vscode/index.d.ts', 'utf8');
  const names = [...api.matchAll(/^\\t(?:export )?(?:namespace|class|enum) (\\w+)/gm)];
  const vscode = Object.fromEntries(names.map(([, name]) => [name, anything]));
  const Module = require('node:module');
  const load = Module._load;
  Module._load = (name, ...rest) => (name === 'vscode' ? vscode : load(name, ...rest));
  const started = [];
  require('node:child_process').ChildProcess.prototype.spawn = ({ file }) => started.push(file);
  const subscriptions = [];
  require('./dist/extension.cjs').activate({ subscriptions, asAbsolutePath: String });
  process.on('exit', () =>
    console.log(JSON.stringify({ files: Object.keys(require.cache), started, registered: subscriptions.length })),
  );`;

test('activation starts no process, loads no native code, and reads one small library', () => {
  const { files, started, registered } = JSON.parse(execFileSync(process.execPath, ['-e', ACTIVATE], { cwd: ROOT }));
  expect(registered).toBeGreaterThan(30);
  expect(started).toEqual([]);
  expect(files.filter((file) => !file.startsWith(join(ROOT, 'dist')) || !file.endsWith('.cjs'))).toEqual([]);

  const sources = files.flatMap((file) => JSON.parse(readFileSync(`${file}.map`, 'utf8')).sources);
  const libraries = new Set(sources.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  expect([...libraries]).toEqual(['birpc']);
  expect(files.length).toBeLessThan(5);
  expect(sum(files.map((file) => statSync(file).size))).toBeLessThan(50_000);
});
