import * as z from 'zod';
import { Digest } from '../frame';

export const Vec3 = z.tuple([z.number(), z.number(), z.number()]);
export type Vec3 = z.infer<typeof Vec3>;

const Row = z.tuple([z.number(), z.number(), z.number(), z.number()]);

/** World to camera, in OpenCV's axes: +x right, +y down, +z forward. */
export const Extrinsics = z.tuple([Row, Row, Row]);
export type Extrinsics = z.infer<typeof Extrinsics>;

/** In pixels of the sampled frame. */
export const Intrinsics = z.tuple([Vec3, Vec3, Vec3]);
export type Intrinsics = z.infer<typeof Intrinsics>;

export const Units = z.enum(['meters', 'unscaled']);
export type Units = z.infer<typeof Units>;

export const CloudName = Digest.meta({
  readOnly: true,
  description: 'Names the points of the scene, for other operations.',
});

/** What the 3D numbers of a record mean. A record that has any holds these fields, and references pass them on. */
export const Space = z.object({
  coordinate_frame: z
    .string()
    .meta({ readOnly: true, description: 'Values from different frames cannot be combined.' }),
  units: Units.describe('Unscaled lengths can only be compared with each other.'),
  gravity: Vec3.nullable().default(null).describe('A unit vector that points down; null if unknown.'),
  cloud: CloudName.optional(),
  camera_doubt: z.string().optional().meta({ unlisted: true, description: 'Why the cameras may be wrong.' }),
});
export type Space = z.infer<typeof Space>;

/** Of numbers that were typed in. */
export const GIVEN: Space = { coordinate_frame: 'given', units: 'unscaled', gravity: null };
