import type { BranchEntry, Entry, Header, NodeEntry, Result, Try } from './entries';

export interface Visit extends NodeEntry {
  ref: string;
  /** The rounds that used it. */
  rounds: number[];
}

export interface Branch extends BranchEntry {
  /** By ref, in the order that they began. */
  visits: Map<string, Visit>;
  /** Absent while it runs, and after a kill. */
  result?: Result | undefined;
}

export interface Call {
  request?: unknown;
  tries: (Try & { branch: string })[];
  ms?: number;
  setback?: string | undefined;
}

export const refOf = ({ id, round }: { id: string; round: number }) => `${id}@${round}`;

/** `evidence/s1.1` for `evidence/s1.1@0`. */
export const idOf = (ref: string) => ref.replace(/@\d+$/, '');

/** Whether its agent ran to the end. Any other branch can be resumed. */
export const isFinished = ({ result }: Branch) => result !== undefined && result.status !== 'FAILED';

/** A journal's entries, folded. It runs no controller, so an old run reads as it was. */
export class History {
  readonly branches = new Map<string, Branch>();
  readonly texts = new Map<string, string>();
  readonly calls = new Map<string, Call>();
  readonly results = new Map<string, { value: unknown; call: string; branch: string }>();

  /** The branch that was begun or resumed last. */
  lastWritten: string | undefined;

  constructor(readonly header: Header) {}

  apply(entry: Entry) {
    switch (entry.type) {
      case 'text':
        this.texts.set(entry.digest, entry.text);
        break;
      case 'branch':
        if (this.branches.has(entry.id)) throw new Error(`branch ${entry.id} begins twice`);
        if (entry.parent !== null) this.known(entry.parent);
        this.branches.set(entry.id, { ...entry, visits: new Map() });
        this.lastWritten = entry.id;
        break;
      case 'resume':
        Object.assign(this.known(entry.branch), { visits: new Map(), result: undefined });
        this.lastWritten = entry.branch;
        break;
      case 'node':
        this.visit(entry);
        break;
      case 'keep':
        for (const ref of entry.nodes) this.keep(this.known(entry.branch).visits.get(ref), entry.round);
        break;
      case 'request':
        this.call(entry.call).request = entry.request;
        break;
      case 'try':
        this.call(entry.call).tries.push({ ...entry.try, branch: entry.branch });
        break;
      case 'results':
        this.finish(entry);
        break;
      case 'end': {
        const { status, answer, recoveries, note } = entry;
        this.known(entry.branch).result = { status, answer, recoveries, note };
      }
    }
  }

  /** A copy to append to without touching this one. Existing branches are shared, so it adds new ones only. */
  scratchCopy() {
    const copy = new History(this.header);
    for (const [id, branch] of this.branches) copy.branches.set(id, branch);
    for (const [key, call] of this.calls) copy.calls.set(key, { ...call, tries: [...call.tries] });
    return Object.assign(copy, { texts: new Map(this.texts), results: new Map(this.results) });
  }

  private visit(entry: NodeEntry) {
    const { visits } = this.known(entry.branch);
    const ref = refOf(entry);
    const unknown = entry.reads.find((read) => !visits.has(read));
    if (unknown) throw new Error(`${ref} reads ${unknown}, which is missing`);
    const finished = entry.outcome === 'ran' || entry.outcome === 'reused';
    const value = 'value' in entry ? entry.value : finished ? this.results.get(entry.key)?.value : undefined;
    if (finished && value === undefined) throw new Error(`the value of ${ref} is missing`);
    visits.set(ref, { ...entry, value, ref, rounds: [entry.round] });
  }

  private keep(visit: Visit | undefined, round: number) {
    if (!visit) return;
    visit.lasting = false;
    if (!visit.rounds.includes(round)) visit.rounds.push(round);
  }

  private finish({ call, branch, values, ms, setback, try: accepted }: Extract<Entry, { type: 'results' }>) {
    const { tries } = Object.assign(this.call(call), { ms, setback });
    if (accepted) tries.push({ ...accepted, branch });
    if (setback !== undefined) return;
    for (const [key, value] of Object.entries(values)) this.results.set(key, { value, call, branch });
  }

  private call(key: string) {
    const call = this.calls.get(key) ?? { tries: [] };
    this.calls.set(key, call);
    return call;
  }

  private known(id: string) {
    const branch = this.branches.get(id);
    if (!branch) throw new Error(`branch ${id} is missing`);
    return branch;
  }
}

/** Where a replay records. `append` returns once the entry is safe from a kill, and folded into `history`. */
export interface Journal {
  history: History;
  append(entry: Entry): void;
}

export const memoryJournal = (history: History): Journal => ({ history, append: (entry) => history.apply(entry) });
