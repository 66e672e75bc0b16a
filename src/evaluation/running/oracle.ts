// People's corrections, applied to an evaluation's runs as ordinary edits.
import * as z from 'zod';
import { inputError, messageOf } from '../../errors';
import { inheritEdits } from '../../graph/edits';
import type { BranchEntry } from '../../graph/entries';
import type { Branch } from '../../graph/history';
import { visitAt } from '../../graph/lookup';
import { editsFor, type OpenRun } from '../../runs/editing';
import type { Host } from '../../runs/host';
import { readText } from '../../storage/files';
import { brief } from '../../text';
import { parseInput } from '../../validation';

export const Correction = z.object({
  question: z.union([z.string(), z.int().transform(String)]),
  /** A node's id, with or without `@round`. */
  node: z.string().trim().min(1, 'it is empty'),
  /** Paths within the node's value, and what they should hold. */
  value: z.record(z.string(), z.unknown()),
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

/**
 * An edit names a key, which is known only once its node has a value. These are the corrections for the first such
 * node: any later one may get another key by them.
 */
export function dueIn(branch: Branch, waiting: readonly Correction[]) {
  const reached = waiting.map(({ node }) => visitAt(branch, node));
  const first = [...branch.visits.values()].find((visit) => visit.value !== undefined && reached.includes(visit));
  return waiting.filter((_, index) => first !== undefined && reached[index] === first);
}

export function correctedBranch(host: Host, run: OpenRun, parent: Branch, id: string, due: readonly Correction[]) {
  const settings = due.flatMap(({ node, value }) =>
    Object.entries(value).map(([path, value]) => ({ node, path, value })),
  );
  const { madeBy, options, templates } = parent;
  return {
    type: 'branch',
    id,
    parent: parent.id,
    label: brief(`oracle: edited ${due[0]?.node ?? ''}`),
    created: new Date().toISOString(),
    madeBy,
    options,
    templates,
    edits: inheritEdits(parent.edits, editsFor(host, run, parent, settings).edits),
    retakes: [],
  } satisfies BranchEntry;
}
