import { basename } from 'node:path';
import * as z from 'zod';
import { PlainOptions } from '../../agents/options';
import { groupBy } from '../../lists';
import { ModelSpec } from '../../models/spec';
import type { Benchmark } from '../benchmark';
import { ownTable } from '../benchmarks/own-table';
import { findBenchmark } from '../benchmarks/registry';
import type { Evaluation, Manifest, Outcome, Variant } from '../format';

/** What a report needs of a variant's options. One from a later release that does not fit reads as the default. */
const Settings = z.object({
  ...PlainOptions.shape,
  model: ModelSpec.optional(),
  roleModels: z.record(z.string(), ModelSpec).default({}),
});

/** One variant of one evaluation: a row of a table. */
export interface Method {
  /** Unique among its model's methods on its benchmark. */
  name: string;
  model: string;
  benchmark: Benchmark;
  evaluation: Evaluation;
  variant: Variant;
  settings: z.infer<typeof Settings>;
  outcomes: Outcome[];
}

export const DEFAULTS = PlainOptions.parse({});

/** A user's table goes by its file's name, so that two tables' scores are never set side by side. */
export function benchmarkOf({ benchmark, data }: Manifest): Benchmark {
  const found = findBenchmark(benchmark);
  return found === ownTable ? { ...found, title: basename(data) } : found;
}

export function methodsOf(evaluations: readonly Evaluation[]): Method[] {
  const methods = evaluations.flatMap((evaluation) => {
    const { manifest } = evaluation;
    const byVariant = groupBy(evaluation.outcomes, ({ variant }) => variant);
    return manifest.variants.map((variant) => ({
      name: manifest.oracle ? `${variant.name} (oracle)` : variant.name,
      model: variant.madeBy,
      benchmark: benchmarkOf(manifest),
      evaluation,
      variant,
      settings: Settings.safeParse(variant.options).data ?? Settings.parse({}),
      outcomes: byVariant.get(variant.name) ?? [],
    }));
  });
  const namesakes = groupBy(methods, ({ benchmark, model, name }) => JSON.stringify([benchmark.title, model, name]));
  for (const same of namesakes.values()) {
    if (same.length === 1) continue;
    const folders = same.map(({ evaluation }) => basename(evaluation.folder));
    const areDistinct = new Set(folders).size === same.length;
    for (const [index, method] of same.entries())
      method.name += ` (${areDistinct ? (folders[index] ?? '') : index + 1})`;
  }
  return methods;
}

/** Names a method among these, with its model only where they have several. */
export function namerOf(methods: readonly Method[]) {
  const isOneModel = new Set(methods.map(({ model }) => model)).size === 1;
  return ({ model, name }: Method) => (isOneModel ? name : `${model} ${name}`);
}

/** Equal for methods that differ in this option alone. */
export const apartFrom = (option: keyof PlainOptions, { variant, settings, evaluation }: Method) =>
  JSON.stringify([variant.agent, { ...settings, [option]: null }, variant.templates, evaluation.manifest.oracle]);

/** It has a verifier, and so a route and a budget. */
export const isVerified = ({ outcomes }: Method) =>
  outcomes.some(({ status }) => status !== 'ANSWERED' && status !== 'FAILED');
