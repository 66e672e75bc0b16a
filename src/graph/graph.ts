// What a controller sees of the engine.
import type { Description, Try } from './entries';

export interface Node<T = unknown> {
  readonly id: string;
  readonly ref: string;
  /** For the controller's decisions. Builders use `read`, which records the edge. */
  readonly value: T;
  /** The paths that the user set. */
  readonly edited: readonly string[];
}

export type Read = <T>(node: Node<T>) => T;

export interface NodeSpec<T> {
  id: string;
  stage: string;
  kind: string;
  about?: Node | undefined;
  /** The id of a node of this round that views fold this one into. */
  parent?: string;
  describe(value: T): Description;
  /** Brings the rest of the value in line with what the user set. */
  afterEdit?(value: T, paths: readonly string[]): T;
}

/** A value that code works out from other nodes. */
export interface DerivedSpec<T> extends NodeSpec<T> {
  /** The node that it is a part of: it keeps its key, and so its edits, for as long as that node does. */
  from?: Node;
  compute(read: Read): T;
}

/** A value that takes an effect. */
export interface Member<T, In> extends NodeSpec<T> {
  /** What it is, whatever a plan calls it. Its id by default. */
  identity?: unknown;
  attempt?: number;
  /** Shown while it runs. */
  doing: string;
  inputs(read: Read): In;
}

export interface Request {
  /** Everything that can change the result, and nothing else. */
  body: unknown;
  factors: Record<string, string>;
}

/** Which asking of a request this is. */
export interface Draw {
  trial: number;
  attempt: number;
  retake: number;
}

export interface CallContext {
  /** The ref of the call's first node. */
  node: string;
  /** One for each of the inputs. */
  draws: Draw[];
  using: unknown;
  /** Tries of this call that were recorded before, by any branch. */
  earlierTries: readonly Try[];
  record(failedTry: Try): void;
}

export interface Outcome<T> {
  /** One for each of the inputs. */
  values: T[];
  try?: Try;
  setback?: string | undefined;
}

/** Gives the values of one or more members in one call. A member is keyed by its request as if it were alone. */
export interface Effect<T, In> {
  name: string;
  paid: boolean;
  request(inputs: In[], using: unknown): Request;
  run(inputs: In[], context: CallContext): Promise<Outcome<T>>;
}

export interface Graph {
  beginRound(round: number): void;
  /** Says that this round uses earlier nodes as they are. */
  keep(nodes: readonly Node[]): void;
  derive<T>(spec: DerivedSpec<T>): Node<T>;
  /** Members without a known key travel together in one call. */
  call<T, In>(effect: Effect<T, In>, members: Member<T, In>[]): Promise<Node<T>[]>;
}

export async function callOne<T, In>(graph: Graph, effect: Effect<T, In>, member: Member<T, In>) {
  return only(await graph.call(effect, [member]));
}

export function only<T>([item]: readonly T[]) {
  if (item === undefined) throw new Error('Expected one item.');
  return item;
}

/** Like `Promise.all`, but a failure waits for the others, so that calls in flight are recorded before a run ends. */
export async function together<T>(tasks: Iterable<Promise<T>>) {
  return (await Promise.allSettled(tasks)).map((task) => {
    if (task.status === 'rejected') throw task.reason;
    return task.value;
  });
}
