import * as z from 'zod';

const Schema = z.record(z.string(), z.unknown());

/** What a tool server offered. A run records this, never the server's address, so an edit replays without it. */
export const Catalogue = z.object({
  name: z.string(),
  version: z.string(),
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string().optional(),
      inputSchema: Schema,
      outputSchema: Schema.optional(),
    }),
  ),
  /** Why the server could not be asked. It is then taken to replace detection, whose steps fail until a rerun. */
  unreachable: z.string().optional(),
});
export type Catalogue = z.infer<typeof Catalogue>;

/** Tools that carry frames to the server, and dense results back. The planner never sees them. */
export const TRANSFER = { missing: 'missing_frames', put: 'put_frame', get: 'get_blob' };
