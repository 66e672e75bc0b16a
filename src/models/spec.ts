import * as z from 'zod';
import type { Frame } from '../frame';

export const DEFAULT_IMAGE_SIZE = 1024;

/** How many pixels a frame has as it is sent. */
export const pixelsSent = ({ width, height }: Frame, longSide: number) =>
  width * height * Math.min(1, longSide / Math.max(width, height)) ** 2;

/** What can change a reply. A run records this, and never an address or a key. */
export const ReplySettings = z.object({
  temperature: z.number().min(0).optional(),
  topP: z.number().min(0).max(1).optional(),
  seed: z.int().optional(),
  maxTokens: z.int().positive().optional(),
  reasoningEffort: z.string().optional(),
  /** The longest side, in pixels, of a frame as it is sent. */
  imageSize: z.int().min(16).optional(),
  enforceSchema: z.boolean().optional(),
});

export const ModelSpec = ReplySettings.extend({
  name: z.string().min(1),
  /** The user's profile that says where it is served. */
  profile: z.string().optional(),
  /** Of the profile's extra request fields, which may hold secrets; or of a local model's files. */
  extraDigest: z.string().optional(),
});
export type ModelSpec = z.infer<typeof ModelSpec>;

/** Where a model is served. It always comes from the user. */
export interface Connection {
  baseUrl: string;
  apiKey?: string | undefined;
  /** Where the user can put another key, to end an error message. */
  keyRemedy: string;
  timeoutSeconds?: number | undefined;
  /** Dollars for a million tokens. */
  prices?: { input: number; cached?: number | undefined; output: number } | undefined;
  extra?: Record<string, unknown> | undefined;
}
