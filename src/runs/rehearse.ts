import type { Description, Result } from '../graph/entries';
import type { Change } from './change';
import type { OpenRun } from './editing';
import type { Host } from './host';
import { previewChange } from './preview';

export interface Rehearsal {
  /** What would be said and drawn otherwise, by the refs of the branch that it starts from. */
  changed: Record<string, Description>;
  /** Null if the end lies beyond a language model's call or a slow operation. */
  result: Result | null;
}

export async function rehearse(host: Host, run: OpenRun, change: Change): Promise<Rehearsal> {
  return { changed: {}, result: (await previewChange(host, run, change)).result };
}
