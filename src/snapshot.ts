// What the run view is shown of a run, in the editor and in an exported page alike.
import * as z from 'zod';
import type { Branch, History } from './graph/history';
import { effectsBehind, findBranch } from './graph/lookup';
import { unique } from './lists';
import { PromptRequest } from './models/model';
import { madeBy, RULES } from './models/names';
import { Detection } from './operations/detection/record';
import type { FrameBox, Inspection, Snapshot } from './protocol';
import { detailOf } from './runs/detail';
import type { RunView } from './runs/view';

const Detected = z.object({ detections: z.array(Detection) });

/** The boxes in a record's value, whichever operation made it. */
export const boxesIn = (value: unknown, record: string): FrameBox[] =>
  Detected.safeParse(value).data?.detections.map((detection, index) => ({ ...detection, record, index })) ?? [];

/** The part of a snapshot that follows from the run alone. */
export function contentsOf(history: History, view: RunView) {
  const branch = findBranch(history, view.branch.id);
  const asked = [...branch.visits.values()].filter((visit) =>
    effectsBehind(branch, visit).some(({ effect }) => effect?.paid),
  );
  return {
    run: history.header.id ?? history.header.created,
    view,
    asked: asked.map(({ ref }) => ref),
    boxes: view.nodes.filter(({ kind }) => kind === 'record').flatMap(({ ref, value }) => boxesIn(value, ref)),
    checkedStages: unique([...history.header.checkedStages, ...view.checks.map(({ stage }) => stage)]),
    byRules: view.branch.madeBy === madeBy({ name: RULES }),
  } satisfies Partial<Snapshot>;
}

/** A node, with no form to edit it in. */
export function inspectionOf(history: History, branch: Branch, node: string): Inspection {
  const detail = detailOf(history, branch, node);
  const calls = detail.calls.map((call) => ({ ...call, prompt: PromptRequest.safeParse(call.request).data }));
  return { ...detail, calls, schema: undefined };
}
