import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { writeWhole } from '../storage/files';

// Projects often ignore JSON Lines or send them to LFS. A folder's own rules outrank the project's.
const RULES = {
  '.gitattributes':
    '# Lines are only ever added, so a merge keeps both sides.\n*.jsonl merge=union -filter diff text eol=lf\n',
  '.gitignore': '!*.jsonl\n!taxonomy.json\n!.git*\n',
};

/** Makes the labels' folder, with the rules by which git tracks and merges it. */
export function prepareFolder(folder: string) {
  for (const [name, text] of Object.entries(RULES))
    if (!existsSync(join(folder, name))) writeWhole(join(folder, name), text);
}

/** Its output. Empty if it says no, if git is missing, or if this is no repository. */
const git = (cwd: string, ...args: string[]) =>
  promisify(execFile)('git', args, { cwd, timeout: 5000 }).then(
    ({ stdout }) => stdout.trim(),
    () => '',
  );

/** No rule inside a folder can undo one that ignores the folder itself, so the user has to. */
export async function ignoredWarning(folder: string) {
  if (!(await git(folder, 'check-ignore', 'any.jsonl'))) return undefined;
  const [rule = ''] = (await git(folder, 'check-ignore', '--verbose', 'any.jsonl')).split('\t');
  return `Git ignores your labels (${rule}). To share them, add the lines "!.retac", ".retac/*" and "!.retac/labels" to the end of .gitignore.`;
}

/** The name that the user commits under, or else logs in under. */
export async function defaultAnnotator(workspace: string) {
  const { RETAC_ANNOTATOR, USER, USERNAME } = process.env;
  return RETAC_ANNOTATOR?.trim() || (await git(workspace, 'config', 'user.name')) || USER || USERNAME || 'unnamed';
}
