import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Branch, Visit } from '../graph/history';
import type { Host } from '../runs/host';
import { readJson, writeWhole } from '../storage/files';
import { parseInput } from '../validation';
import defaults from './default-taxonomy.json';
import { prepareFolder } from './git';
import { labelFolderOf } from './labels';

const Name = z.string().normalize().trim().min(1).max(200);

const distinct = <T>(item: z.ZodType<T>, ...fields: (keyof T & string)[]) =>
  z
    .array(item)
    .max(100)
    .superRefine((items, context) => {
      for (const field of fields) {
        const values = items.map((one) => one[field]);
        const index = values.findIndex((value, at) => value !== undefined && values.indexOf(value) < at);
        if (index >= 0) context.addIssue({ code: 'custom', path: [index, field], message: 'it is used twice' });
      }
    });

const Category = z.strictObject({ id: Name, title: Name });

const Stage = Category.extend({
  /** With Shift, it chooses this stage in the queue. */
  key: z
    .string()
    .regex(/^[a-z]$/i, 'it must be one letter')
    .toUpperCase()
    .optional(),
  /** What it is the default for: see `traitsOf`. */
  nodes: z.array(Name).default([]),
  categories: distinct(Category, 'id').default([]),
});
export type Stage = z.infer<typeof Stage>;

const Taxonomy = z.strictObject({
  version: z.literal(1).default(1),
  stages: distinct(Stage, 'id', 'key').min(1),
  actions: z.array(Name).default([]),
});
export type Taxonomy = z.infer<typeof Taxonomy>;

export const DEFAULT_TAXONOMY = Taxonomy.parse(defaults);

const fileOf = (host: Pick<Host, 'folder'>) => join(labelFolderOf(host), 'taxonomy.json');

export function readTaxonomy(host: Pick<Host, 'folder'>) {
  const file = fileOf(host);
  if (!existsSync(file)) return DEFAULT_TAXONOMY;
  return parseInput(Taxonomy, readJson(file), `${file} is not a taxonomy`, 'Correct it, or delete it for the default.');
}

/** The workspace's taxonomy file, begun as a copy of the default if there is none. */
export function editableTaxonomy(host: Pick<Host, 'folder'>) {
  const file = fileOf(host);
  prepareFolder(labelFolderOf(host));
  if (!existsSync(file)) writeWhole(file, `${JSON.stringify(defaults, null, 2)}\n`);
  return file;
}

type Labelled = Pick<Visit, 'kind' | 'stage' | 'outcome' | 'effect'> | 'image' | 'box' | 'run';

/** The names by which a stage's `nodes` can claim something, the most telling first. */
function traitsOf(labelled: Labelled, { result }: Pick<Branch, 'result'>) {
  if (typeof labelled === 'string') return [labelled];
  const { outcome, effect, kind, stage } = labelled;
  return [
    ...(outcome === 'failed' && effect?.paid ? ['failed'] : []),
    ...(result?.status === 'DIRECT' && effect ? ['direct'] : []),
    kind,
    stage,
  ];
}

/** The stages in which a fault of this is likely to lie, the likeliest first. */
export function likelyStages({ stages }: Taxonomy, labelled: Labelled, branch: Pick<Branch, 'result'>) {
  const claims = (trait: string) => stages.filter(({ id, nodes }) => nodes.includes(trait) || id === trait);
  return [...new Set(traitsOf(labelled, branch).flatMap(claims))].map(({ id }) => id);
}

export const defaultStage = (taxonomy: Taxonomy, labelled: Labelled, branch: Pick<Branch, 'result'>) =>
  likelyStages(taxonomy, labelled, branch)[0] ?? null;
