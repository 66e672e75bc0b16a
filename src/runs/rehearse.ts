// A change played through in memory, as far as that is free and takes no time.
import * as z from 'zod';
import { differences } from '../graph/difference';
import { Description, type Result } from '../graph/entries';
import type { Visit } from '../graph/history';
import { visitAt } from '../graph/lookup';
import type { PendingCall } from '../graph/replay';
import { RULES } from '../models/names';
import { operationsFor } from '../operations/registry';
import { draftBranch, type Change } from './change';
import { optionsOf } from './execute';
import type { Host, LoadedRun } from './host';
import { dryRun } from './preview';

export interface Rehearsal {
  /** What would be said and drawn otherwise, by the refs of the branch that it starts from. */
  changed: Record<string, Description>;
  /** Null if the end lies beyond a language model's call or a slow operation. */
  result: Result | null;
}

const ToRules = z.object({ model: z.object({ name: z.literal(RULES) }) });

/** Only the built-in rules and instant operations run. Nothing is written, and nothing leaves the machine. */
export async function rehearse(
  host: Host,
  run: LoadedRun,
  change: Pick<Change, 'branch' | 'edits' | 'release'>,
): Promise<Rehearsal> {
  const draft = await draftBranch(host, run, change);
  const operations = operationsFor(optionsOf(draft.branch), host.tools);
  const allows = ({ paid, name, request }: PendingCall) =>
    paid ? ToRules.safeParse(request).success : operations.find((one) => one.name === name)?.instant === true;
  const { branch } = await dryRun(host, run, draft, { allows });

  const described = (visit: Visit) => Description.parse(visit);
  const changed = [...branch.visits.values()].flatMap((visit) => {
    const old = visitAt(draft.parent, visit.ref);
    const differs = old && visit.outcome !== 'running' && differences(described(old), described(visit)).length > 0;
    return differs ? [[old.ref, described(visit)] as const] : [];
  });
  return { changed: Object.fromEntries(changed), result: branch.result ?? null };
}
