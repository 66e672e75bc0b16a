import type * as z from 'zod';
import type { Result } from '../graph/entries';
import type { Graph } from '../graph/graph';
import type { Branch, Visit } from '../graph/history';
import type { Asker } from '../models/ask';
import type { AnyRole } from '../models/role';
import type { RuleBook } from '../models/rule-model';
import type { Operation } from '../operations/operation';
import type { Toolbox } from '../operations/toolbox';
import type { RunOptions } from './options';
import type { Task } from './task';

/** All that a controller may touch. */
export interface AgentContext {
  graph: Graph;
  ask: Asker;
  tools: Toolbox;
  task: Task;
  options: RunOptions;
}

/** What a user may change in a node. */
export interface Editing {
  /** Its fields are the ones that can be edited. */
  schema: z.ZodObject;
  /** Advice on setting just these paths. */
  advice?(paths: readonly string[]): string | undefined;
}

export interface Agent {
  name: string;
  /** What it does, in a few words, for a user who is choosing one. */
  description: string;
  stages: string[];
  checkedStages: string[];
  roles: readonly AnyRole[];
  /** Its own, besides the common ones. */
  operations?: readonly Operation[];
  /** Without them it needs a language model. */
  rules?: RuleBook;
  run(context: AgentContext): Promise<Result>;
  editing(visit: Visit, context: Pick<AgentContext, 'task' | 'tools'> & { branch: Branch }): Editing | undefined;
}
