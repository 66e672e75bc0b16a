// Every message between the extension host and the evaluation's page. The page imports only the types.
import * as z from 'zod';
import type { Outcome } from './evaluation/format';
import type { Changed } from './evaluation/reports/compare';
import { Filter } from './evaluation/reports/listing';
import type { Table } from './evaluation/reports/table';
import type { Failure, Served } from './protocol';

export interface Overview {
  title: string;
  /** Its folder's name. */
  name: string;
  models: string[];
  questions: number;
  trials: number;
  done: number;
  total: number;
  /** Runs that failed or were hindered, which resuming tries again. */
  retriable: number;
  /** `here`: this window is running it, and so can stop it. */
  running: 'here' | 'elsewhere' | undefined;
  trusted: boolean;
  wrongBelow: number;
  tables: Table[];
  charts: { name: string; title: string; svg: string }[];
  /** What a list can be narrowed to. */
  choices: { kinds: Filter['kind'][]; variants: string[]; tasks: string[] };
}

/** What takes other files to tell, and so follows the overview. */
export interface Surroundings {
  /** The roles whose prompts have been edited since. */
  edited: string[];
  /** With the evaluation that this one repeats, or that the user picked. */
  against: { name: string; verdict: string; tables: Table[]; changed: Changed[] } | undefined;
}

export interface Listing {
  runs: number;
  questions: number;
  /** The first of them. */
  shown: Outcome[];
}

/** What the page may ask of the host. */
export const REQUESTS = {
  ready: z.object({}),
  list: z.object({ filter: Filter, most: z.int().positive() }),
  /** `earlier`: the run is in the evaluation that this one is compared with. */
  open: z.object({ run: z.string(), branch: z.string(), earlier: z.boolean() }),
  /** A list's questions, or those that were fixed or broke. */
  saveIds: z.object({ of: z.union([Filter, z.enum(['fixed', 'broke'])]) }),
  saveTables: z.object({ titles: z.array(z.string()) }),
  saveChart: z.object({ name: z.string() }),
  pickRival: z.object({}),
  cancel: z.object({}),
  openAsText: z.object({}),
  /** With a filter, it is for that list's questions. */
  command: z.object({
    command: z.enum([
      'retac.rerunEvaluation',
      'retac.resumeEvaluation',
      'retac.annotateEvaluation',
      'retac.blameEvaluation',
    ]),
    filter: Filter.optional(),
  }),
};

export type HostSide = Served<typeof REQUESTS, { list: Listing }>;

/** What the host tells the page. None has a reply. */
export interface PageSide {
  show(overview: Overview): void;
  surround(surroundings: Surroundings): void;
  fail(failure: Failure): void;
}
