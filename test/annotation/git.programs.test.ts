import { execFileSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { defaultAnnotator, ignoredWarning } from '../../src/annotation/git';
import { scratch } from '../support/environment';
import { firstError, ONE, open, RUN, TWO, workspace } from './support';

const SETTINGS = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false', 'pull.rebase=false'];
const git = (cwd, ...args) =>
  execFileSync('git', [...SETTINGS.flatMap((one) => ['-c', one]), ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });

function commit({ folder }) {
  git(folder, 'add', '-A');
  git(folder, 'commit', '-m', 'Label');
}

function repository(ignored) {
  const made = workspace();
  git(made.folder, 'init', '-b', 'main');
  writeFileSync(join(made.folder, '.gitignore'), ignored);
  writeFileSync(join(made.folder, '.gitattributes'), '*.jsonl merge=binary\n');
  commit(made);
  return made;
}

test.each([[['--no-edit']], [['--rebase']]])('two clones label the same run and pull %s with no conflict', (flags) => {
  const here = repository('*.jsonl\n*.json\n');
  const there = workspace(scratch());
  git(there.folder, 'clone', here.folder, '.');
  const label = ({ labels }, author, node, stage) => labels.add(author, { ...open(RUN), node }, firstError(stage));
  const said = ({ labels }) =>
    labels.all().labels.map((one) => `${one.annotator} ${one.subject.node.ref} ${one.stage}`);
  function merge() {
    [here, there].forEach(commit);
    git(here.folder, 'pull', ...flags, there.folder, 'main');
    git(there.folder, 'pull', ...flags, here.folder, 'main');
    expect(here.labels.warnings()).toEqual([]);
    expect(said(there)).toEqual(said(here));
    return said(here).sort();
  }

  // The first annotator begins a file of the same name in both.
  const plan = label(here, ONE, 'plan', 'planning');
  label(there, ONE, 'native', 'native');
  label(there, TWO, 'plan', 'routing');
  expect(merge()).toEqual(['annotator 1 native@0 native', 'annotator 1 plan@0 planning', 'annotator 2 plan@0 routing']);

  label(here, ONE, 'native', 'earlier');
  there.labels.withdraw(ONE, plan);
  vi.setSystemTime(Date.now() + 1000);
  label(there, ONE, 'native', 'later');
  vi.useRealTimers();
  expect(merge()).toEqual(['annotator 1 native@0 later', 'annotator 2 plan@0 routing']);
});

test.each(['.retac', '.retac/', '*.retac'])('if git ignores %s, the warning has a remedy that works', async (rule) => {
  const { folder, labels } = repository(`${rule}\n`);
  labels.add(ONE, open(RUN), firstError(null));
  writeFileSync(join(folder, '.retac/blob.jpg'), '');
  const warning = await ignoredWarning(labels.folder);
  expect(warning).toContain(`.gitignore:1:${rule}`);
  appendFileSync(join(folder, '.gitignore'), [...warning.matchAll(/"(.+?)"/g)].map(([, line]) => line).join('\n'));
  expect(await ignoredWarning(labels.folder)).toBeUndefined();
  const added = git(folder, 'add', '--dry-run', '.retac');
  expect(added).toContain('annotator-1');
  expect(added).not.toContain('blob');
});

test("the annotator is git's user, and outside a repository nothing is said", async () => {
  const { folder } = repository('');
  git(folder, 'config', 'user.name', 'annotator 3');
  expect(await defaultAnnotator(folder)).toBe('annotator 3');
  expect(await ignoredWarning(scratch())).toBeUndefined();
});
