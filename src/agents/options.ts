import * as z from 'zod';
import { ModelSpec, RULES } from '../models/spec';
import { Catalogue } from '../operations/remote/catalogue';

/** A branch's options. Stored runs hold them, so each new one needs a default that keeps old runs as they were. */
export const RunOptions = z.object({
  model: ModelSpec.default({ name: RULES }),
  roleModels: z.record(z.string(), ModelSpec).default({}),
  /** How many recovery actions the agent may take. */
  budget: z.int().min(0).max(100).default(2),
  audit: z.boolean().default(true),
  detector: z.enum(['auto', 'detr', 'owlv2', 'model']).default('auto'),
  precision: z.enum(['int8', 'fp32']).default('int8'),
  device: z.enum(['auto', 'cpu', 'cuda', 'webgpu', 'dml', 'coreml']).default('auto'),
  tools: Catalogue.optional(),
});
export type RunOptions = z.infer<typeof RunOptions>;
