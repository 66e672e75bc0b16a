import * as z from 'zod';

export const Digest = z.string().regex(/^[0-9a-f]{64}$/);

/** Position among the samples, from 1. */
export const FrameId = z.int().positive();

/** One upright, square-pixel JPEG that tools and models both see. Its bytes are the blob of that digest. */
export const Frame = z.object({
  id: FrameId,
  /** Position among the shown frames of the video, or the images of the folder, from 0. */
  sourceIndex: z.int().nonnegative(),
  /** Seconds from the first shown frame; null for still images. */
  time: z.number().nullable(),
  width: z.int().positive(),
  height: z.int().positive(),
  digest: Digest,
});
export type Frame = z.infer<typeof Frame>;

/** What was sampled from a video, a folder or several images. */
export const Sampling = z.object({
  frames: z.array(Frame),
  /** Identifies the media's content wherever it is moved, so that frames are never rebuilt from other footage. */
  fingerprint: Digest,
  /** Identifies the depth and pose files that lay with the media, if any did. */
  geometryFiles: Digest.optional(),
  /** What the user should know, such as frames that did not decode. */
  warnings: z.array(z.string()),
});
export type Sampling = z.infer<typeof Sampling>;
