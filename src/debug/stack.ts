import { basename } from 'node:path';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { END, isPending, lineage, type Place } from '../runs/stepping/places';
import type { Stop } from '../runs/stepping/cursor';
import type { Stepper } from '../runs/stepping/stepper';

export interface Frame {
  /** For a stage or a round, the outermost node that the cursor is in. */
  place: Place;
  shown: Omit<Dap.StackFrame, 'id'>;
}

/**
 * Node, stage, round. Their source is the run file, so an editor that opens the top frame's source at each stop brings
 * up the run's own editor rather than cover it. A stop in a prompt is shown there instead.
 */
export function framesAt({ course: { walk }, place }: Stepper, stop: Stop | undefined): Frame[] {
  const at = (path: string, line: number) => ({ source: { name: basename(path), path }, line, column: 0 });
  const inRun = at(walk.file, 1);
  const prompt = stop?.hits.find(({ breakpoint }) => breakpoint.trigger.source)?.breakpoint.trigger.source;
  const nodes = lineage(place).map((one) => ({
    place: one,
    shown: {
      name: nameOf(one) + (isPending(one) ? ' (pending)' : ''),
      canRestart: one.ref !== END,
      ...(prompt && one === place ? at(prompt.path, prompt.line) : inRun),
    },
  }));
  if (place.ref === END) return nodes;
  const outermost = nodes.at(-1)?.place ?? place;
  const around = [`stage ${place.stage}`, `round ${place.round}`].map((name) => ({
    place: outermost,
    shown: { name, canRestart: false, ...inRun },
  }));
  return [...nodes, ...around];
}

/** Without the round and the parent's id, which the frames below give. */
function nameOf({ ref, round, within }: Place) {
  const name = ref.replace(new RegExp(`@${round}$`), '');
  const prefix = within?.ref.replace(/@\d+$/, '/');
  return prefix && name.startsWith(prefix) ? name.slice(prefix.length) : name;
}
