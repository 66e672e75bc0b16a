// What a node draws. It is stored with the node, so that views need to know no agent and no operation.
import * as z from 'zod';
import { Extrinsics, Intrinsics, Space, Vec3 } from '../geometry/space';

/** Shown as it is, so a length's label carries its own units. */
const label = z.string().optional();
const Axes = z.tuple([Vec3, Vec3, Vec3]);

export const Shape = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('camera'), frame: z.int(), extrinsics: Extrinsics, intrinsics: Intrinsics }),
  z.object({ kind: z.literal('point'), at: Vec3, label, frame: z.int().optional() }),
  /** `size` is along each of the unit `axes`. `frames` are those that saw it. */
  z.object({
    kind: z.literal('box'),
    center: Vec3,
    size: Vec3,
    axes: Axes,
    label,
    object: z.string().optional(),
    frames: z.array(z.int()).optional(),
  }),
  z.object({ kind: z.literal('line'), through: z.array(Vec3), closed: z.boolean().optional(), label }),
  /** At `vertex`, from the direction of the point `from` to that of the point `to`. */
  z.object({ kind: z.literal('angle'), vertex: Vec3, from: Vec3, to: Vec3, label }),
  z.object({ kind: z.literal('axes'), origin: Vec3, axes: Axes, names: z.array(z.string()).length(3), label }),
]);
export type Shape = z.infer<typeof Shape>;

/** Shapes in 3D. Figures of one coordinate frame are shown together, among the points of its cloud. */
export const Figure = Space.extend({ shapes: z.array(Shape) });
export type Figure = z.infer<typeof Figure>;

/** A labelled box on a frame, such as one of the numbered boxes that a model chose from. */
export const Mark = z.object({
  frame: z.int(),
  box: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  label: z.string(),
  chosen: z.boolean().optional(),
});
export type Mark = z.infer<typeof Mark>;
