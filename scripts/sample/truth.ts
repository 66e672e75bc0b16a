import { writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { Box2, Vector2 } from 'three';
import type { Stage } from './stage';
import { CAMERA, FRAME_COUNT, FRAME_RATE, poseAt, SAMPLED_FRAMES } from './walk';

const CONVENTIONS = {
  world: 'Metres, right-handed, y up, origin at the middle of the floor. Sizes are [x, y, z].',
  objects: 'A box of `size` about `center`, turned by `yaw` radians about +y.',
  samples: '`sample` counts from 1 and `sourceFrame` from 0.',
  pose: 'Camera to world, 4x4 row by row, OpenCV axes. Pixel centres are at whole numbers.',
  box: '[left, top, right, bottom] of the visible pixels; right and bottom are exclusive.',
};

/** The box and the number of each object's visible pixels. */
export function visibleObjects(objectIds: Uint8Array) {
  const seen = new Map<number, { bounds: Box2; pixels: number }>();
  objectIds.forEach((id, i) => {
    if (id === 0) return;
    const object = seen.get(id) ?? { bounds: new Box2(), pixels: 0 };
    object.bounds.expandByPoint(new Vector2(i % CAMERA.width, Math.floor(i / CAMERA.width)));
    object.pixels++;
    seen.set(id, object);
  });
  return [...seen]
    .sort(([a], [b]) => a - b)
    .map(([id, { bounds, pixels }]) => ({
      id,
      box: [bounds.min.x, bounds.min.y, bounds.max.x + 1, bounds.max.y + 1],
      pixels,
    }));
}

const rounded = (_key: string, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(6)) : value);

export async function writeTruth(stage: Stage, path: string) {
  const samples = [];
  for (const [index, sourceFrame] of SAMPLED_FRAMES.entries()) {
    const { objectIds } = await stage.surfaces(sourceFrame);
    samples.push({ sample: index + 1, sourceFrame, pose: poseAt(sourceFrame), visible: visibleObjects(objectIds) });
  }
  const truth = {
    conventions: CONVENTIONS,
    video: { frames: FRAME_COUNT, frameRate: FRAME_RATE },
    intrinsics: CAMERA,
    ...stage.inventory,
    samples,
  };
  const style = await resolveConfig(import.meta.filename);
  await writeFile(path, await format(JSON.stringify(truth, rounded), { ...style, parser: 'json' }));
}
