import { create } from 'zustand';
import type { HostSide, Overview, PageSide, Surroundings } from '../../src/evaluation-protocol';
import type { Filter } from '../../src/evaluation/reports/listing';
import { connectTo, reasonOf, vscode } from '../channel';

export type Tab = 'Summary' | 'Runs' | 'Changes';

/** What a reload restores. */
interface Remembered {
  tab: Tab;
  filter: Filter;
}

interface State extends Remembered, Partial<Surroundings> {
  overview?: Overview;
  /** Why the evaluation cannot be shown. */
  failure?: string | undefined;
  /** Why what the user last did failed. */
  problem?: string | undefined;
}

export const useStore = create<State>(() => ({
  tab: 'Summary',
  filter: { kind: 'All runs', variant: '', task: '', words: '' },
  ...(vscode.getState() as Remembered | undefined),
}));
export const { setState } = useStore;

useStore.subscribe(({ tab, filter }) => vscode.setState({ tab, filter } satisfies Remembered));

export const host = connectTo<HostSide, PageSide>({
  show: (overview) => setState({ overview, failure: undefined }),
  surround: ({ edited, against }) => setState({ edited, against }),
  fail: ({ message }) => setState({ failure: message }),
});

/** Shows a request's failure, should it fail. */
export function attempt(request: Promise<unknown>) {
  setState({ problem: undefined });
  request.catch((failure: unknown) => setState({ problem: reasonOf(failure) }));
}
