import * as z from 'zod';
import { RULES } from '../models/names';
import { ModelSpec } from '../models/spec';
import { Catalogue } from '../operations/remote/catalogue';

/** The options that users set by name. Each new one needs a default that keeps stored runs as they were. */
export const PlainOptions = z.object({
  /** How many recovery actions the agent may take. */
  budget: z.int().min(0).max(100).default(2),
  audit: z.boolean().default(true),
  route: z.enum(['residual', 'always', 'never']).default('residual'),
  planning: z.enum(['residual', 'general']).default('residual'),
  recovery: z.enum(['selective', 'restart', 'reflect']).default('selective'),
  maxSteps: z.int().min(1).max(100).default(100),
  preset: z.enum(['full', 'paper']).default('full'),

  constraint: z.enum(['formal', 'prompt', 'none']).default('formal'),
  formulas: z.boolean().default(true),
  feedback: z.boolean().default(true),
  maxTurns: z.int().min(1).max(100).default(15),

  detector: z.enum(['auto', 'detr', 'owlv2', 'model']).default('auto'),
  precision: z.enum(['int8', 'fp32']).default('int8'),
  device: z.enum(['auto', 'cpu', 'cuda', 'webgpu', 'dml', 'coreml']).default('auto'),
  geometry: z.enum(['auto', 'files', 'network', 'colmap']).default('auto'),
});
export type PlainOptions = z.infer<typeof PlainOptions>;

/** A branch's options. */
export const RunOptions = z.object({
  model: ModelSpec.default({ name: RULES }),
  roleModels: z.record(z.string(), ModelSpec).default({}),
  ...PlainOptions.shape,
  tools: Catalogue.optional(),
  /** Set by a rerun that finds other depth and pose files than the run began with. */
  geometryFiles: z.string().optional(),
});
export type RunOptions = z.infer<typeof RunOptions>;
