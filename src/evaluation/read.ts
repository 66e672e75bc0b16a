import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { inputError, messageOf } from '../errors';
import { cannotRead, readJson } from '../storage/files';
import { describeIssues, parseInput } from '../validation';
import { Manifest, MANIFEST_FILE, Outcome, OUTCOMES_FILE, type Evaluation } from './format';

/** For each of an evaluation's files: all three grow with its questions. */
export const MAX_BYTES = 500 * 2 ** 20;
const Stamp = z.object({ format: Manifest.shape.format, version: z.int() });

/** The evaluation's folder, from that or from one of its two files. */
export const folderOf = (path: string) =>
  resolve([MANIFEST_FILE, OUTCOMES_FILE].includes(basename(path)) ? dirname(path) : path);

export const isEvaluation = (path: string) => existsSync(join(folderOf(path), MANIFEST_FILE));

export function readManifest(folder: string) {
  const file = join(folder, MANIFEST_FILE);
  const json = existsSync(file) ? readJson(file, MAX_BYTES) : undefined;
  const stamp = Stamp.safeParse(json);
  if (!stamp.success) throw inputError(`${folder} is not an evaluation.`, 'Give a folder that "retac eval" wrote.');
  if (stamp.data.version > Manifest.shape.version.value) {
    throw inputError(`${file} has format version ${stamp.data.version}.`, 'Update ReTAC Debugger to open it.');
  }
  return parseInput(Manifest, json, `${file} is damaged`, 'Restore it from a copy.');
}

/** What an evaluation holds at most one outcome for. */
export const slotOf = ({ question, variant, trial }: Pick<Outcome, 'question' | 'variant' | 'trial'>) =>
  `${trial} ${variant.length} ${variant}${question}`;

/** As it is on disk now, finished or not. It takes no lock, and leaves a torn last line unread. */
export function readEvaluation(path: string): Evaluation {
  const folder = folderOf(path);
  const manifest = readManifest(folder);
  const file = join(folder, OUTCOMES_FILE);
  const lines = readOutcomes(file).split('\n');
  const outcomes = new Map<string, Outcome>();
  for (const [index, line] of lines.entries()) {
    // `trim` also drops a byte-order mark and a carriage return.
    const text = line.trim();
    try {
      const outcome = text && Outcome.parse(JSON.parse(text));
      if (outcome) outcomes.set(slotOf(outcome), outcome);
    } catch (error) {
      if (index === lines.length - 1) break;
      const reason = error instanceof z.ZodError ? describeIssues(error, 1) : messageOf(error);
      throw inputError(
        `${file} is damaged at line ${index + 1}: ${reason}.`,
        'Delete that line and run the evaluation again, which restores it from its run.',
      );
    }
  }
  return { folder, manifest, outcomes: [...outcomes.values()] };
}

function readOutcomes(file: string) {
  try {
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size > MAX_BYTES) throw new Error('it is over the limit of 500 MB');
    return size === 0 ? '' : readFileSync(file, 'utf8');
  } catch (error) {
    throw cannotRead(file, error);
  }
}
