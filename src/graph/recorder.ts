import { withEdits } from './edits';
import type { BranchEntry, NodeEntry } from './entries';
import type { Node, NodeSpec, Read } from './graph';
import { refOf, type Journal } from './history';

/** What the replay knows of a node before it has a value. */
export type Placement = Pick<NodeEntry, 'key' | 'reads' | 'from' | 'effect'>;

interface Recorded<T = unknown> extends Node<T> {
  key: string;
  round: number;
  ran: boolean;
}

export function tracking<T>(build: (read: Read) => T) {
  const nodes = new Set<Node>();
  const built = build((node) => {
    nodes.add(node);
    return node.value;
  });
  return { built, nodes: [...nodes], reads: [...nodes].map((node) => node.ref) };
}

/** Applies a branch's edits to the values that a replay reaches, and writes each node to the journal. */
export class Recorder {
  private round: number | undefined;
  private readonly latest = new Map<string, Recorded>();
  private readonly byRef = new Map<string, Recorded>();

  constructor(
    private readonly journal: Journal,
    private readonly branch: BranchEntry,
  ) {}

  get currentRound() {
    return this.round ?? 0;
  }

  beginRound(round: number) {
    this.round = round;
  }

  keyOf(node: Node) {
    return this.byRef.get(node.ref)?.key;
  }

  /** Whether it was paid for by this branch, in any round or in the one given. */
  ran(node: Node, round?: number) {
    const recorded = this.byRef.get(node.ref);
    return recorded?.ran === true && recorded.round === (round ?? recorded.round);
  }

  keep(nodes: readonly Node[]) {
    if (nodes.length === 0) return;
    const refs = nodes.map((node) => node.ref);
    this.journal.append({ type: 'keep', branch: this.branch.id, round: this.currentRound, nodes: refs });
  }

  /** The node of an earlier round, if that has this id and key. */
  kept<T>(id: string, key: string) {
    const earlier = this.latest.get(id);
    if (earlier?.key !== key) return undefined;
    this.keep([earlier]);
    return earlier as Node<T>;
  }

  unfinished<T>(spec: NodeSpec<T>, placement: Placement, summary: string, error?: string) {
    const outcome = error === undefined ? 'running' : 'failed';
    const entry: NodeEntry = { ...this.entry(spec, placement), outcome, summary, error };
    this.journal.append(entry);
    return refOf(entry);
  }

  /** `stored`: the journal already holds `original` under the node's key. */
  finished<T>(spec: NodeSpec<T>, placement: Placement, original: T, { ran = false, stored = false }): Node<T> {
    const edits = this.branch.edits.filter((edit) => edit.key === placement.key);
    const edited = edits.map((edit) => edit.path);
    let value = original;
    if (edits.length > 0) {
      value = withEdits(original, edits);
      value = spec.afterEdit?.(value, edited) ?? value;
    }
    const entry: NodeEntry = {
      ...this.entry(spec, placement),
      outcome: ran ? 'ran' : 'reused',
      ...spec.describe(value),
      ...(edits.length > 0 && { edited }),
      ...((edits.length > 0 || !stored) && { value }),
    };
    this.journal.append(entry);
    const node = { id: spec.id, ref: refOf(entry), key: entry.key, round: entry.round, value, edited, ran };
    this.latest.set(node.id, node);
    this.byRef.set(node.ref, node);
    return node;
  }

  private entry<T>({ id, stage, kind, about, parent }: NodeSpec<T>, placement: Placement) {
    const round = this.currentRound;
    return {
      type: 'node' as const,
      branch: this.branch.id,
      id,
      round,
      lasting: this.round === undefined || undefined,
      stage,
      kind,
      about: about?.ref,
      parent: parent && refOf({ id: parent, round }),
      ...placement,
    };
  }
}
