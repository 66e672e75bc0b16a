// People's corrections, applied to an evaluation's runs as ordinary edits.
import { isDeepStrictEqual } from 'node:util';
import { getProperty } from 'dot-prop';
import * as z from 'zod';
import { inputError, messageOf } from '../../errors';
import { inheritEdits } from '../../graph/edits';
import type { BranchEntry } from '../../graph/entries';
import type { Branch } from '../../graph/history';
import { findBranch, visitAt } from '../../graph/lookup';
import { editingOf, editsFor } from '../../runs/editing';
import type { Host, LoadedRun } from '../../runs/host';
import { readText } from '../../storage/files';
import { brief } from '../../text';
import { parseInput } from '../../validation';

export const Correction = z.object({
  question: z.union([z.string(), z.int().transform(String)]),
  /** A node's id, for the first round that has it unless `@round` follows. */
  node: z.string().trim().min(1, 'it is empty'),
  /** Paths within the node's value, and what they should hold. Anything else is for its field `value`. */
  value: z.union([
    z.record(z.string(), z.unknown()),
    z.json().transform((value): Record<string, unknown> => ({ value })),
  ]),
});
export type Correction = z.infer<typeof Correction>;

export function readCorrections(file: string) {
  const remedy = 'Write one {"question", "node", "value"} a line.';
  const corrections = readText(file)
    .split('\n')
    .flatMap((line, index) => {
      if (!line.trim()) return [];
      let json: unknown;
      try {
        json = JSON.parse(line);
      } catch (error) {
        throw inputError(`${file}:${index + 1} is not JSON (${messageOf(error)}).`, remedy);
      }
      return parseInput(Correction, json, `${file}:${index + 1}`, remedy);
    });
  if (corrections.length === 0) throw inputError(`${file} holds no edit.`, remedy);
  return corrections;
}

/** Not the last of that id, as elsewhere: how many rounds are there by now depends on which calls could be reused. */
const visitFor = (branch: Branch, { node }: Correction) =>
  [...branch.visits.values()].find(({ id }) => id === node) ?? visitAt(branch, node);

/**
 * An edit names a key, which is known only once its node has a value. These are the corrections for the first such
 * node: any later one may get another key by them.
 */
export function dueIn(branch: Branch, waiting: readonly Correction[]) {
  if (waiting.length === 0) return [];
  const reached = waiting.map((correction) => visitFor(branch, correction));
  const first = [...branch.visits.values()].find((visit) => visit.value !== undefined && reached.includes(visit));
  return waiting.filter((_, index) => first !== undefined && reached[index] === first);
}

/** The id of a variant's branch, from that of any of its corrected ones. */
export const uncorrected = (id: string) => id.replace(/\+oracle-\d+$/, '');

/** The child of `parent` that holds the corrections that are due, and those that still wait. */
export function corrected(host: Host, run: LoadedRun, parent: Branch, waiting: readonly Correction[], step: number) {
  const due = dueIn(parent, waiting);
  const settings = due.flatMap((correction) => {
    const { value } = correction;
    const visit = visitFor(parent, correction);
    if (!visit) return [];
    const fields = editingOf(host, run, parent, visit)?.schema.shape ?? {};
    // A node's whole value, as `retac show` prints it, also has fields that nobody can edit.
    const isCopied = (path: string) =>
      !(path in fields) && isDeepStrictEqual(getProperty(visit.value, path), value[path]);
    return Object.keys(value).flatMap((path) => (isCopied(path) ? [] : { node: visit.ref, path, value: value[path] }));
  });
  const { madeBy, options, templates, alternative } = parent;
  const first = findBranch(run.history, uncorrected(parent.id));
  const entry: BranchEntry = {
    type: 'branch',
    id: `${first.id}+oracle-${step}`,
    parent: parent.id,
    label: brief(`${first.label}, oracle: edited ${due[0]?.node ?? ''}`),
    created: new Date().toISOString(),
    madeBy,
    options,
    templates,
    edits: inheritEdits(parent.edits, editsFor(host, run, parent, settings).edits),
    retakes: [],
    alternative,
  };
  return { entry, waiting: waiting.filter((correction) => !due.includes(correction)) };
}
