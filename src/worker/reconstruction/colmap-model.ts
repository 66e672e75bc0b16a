// COLMAP's sparse models.
import { readFile, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { mat3, quat } from 'gl-matrix';
import * as z from 'zod';
import { inputError } from '../../errors';
import type { Size } from '../../geometry/depth';
import type { Extrinsics, Intrinsics, Vec3 } from '../../geometry/space';
import { cannotRead, readText } from '../../storage/files';
import { binaryFields, textFields, type Fields } from './colmap-fields';

/** The paths of a model's three files. */
export type ModelFiles = Record<'cameras' | 'images' | 'points3D', string>;

export interface ModelImage extends Size {
  name: string;
  extrinsics: Extrinsics;
  intrinsics: Intrinsics;
  /** The features that have a point. Pixel centres are at whole numbers here, unlike in the files. */
  seen: { x: number; y: number; point: Vec3 }[];
}

const MAX_BYTES = 500 * 2 ** 20;

/** Calls `read` for each camera, image or point of a file. */
async function eachEntry(file: string, read: (fields: Fields) => void) {
  const open = async () => {
    const status = await stat(file);
    if (!status.isFile() || status.size > MAX_BYTES) throw new Error('it is no plain file of 500 MB or less');
    return readFile(file);
  };
  const content =
    extname(file) === '.txt'
      ? readText(file, MAX_BYTES)
      : await open().catch((error: unknown) => Promise.reject(cannotRead(file, error)));
  let entry = 0;
  try {
    const fields = typeof content === 'string' ? textFields(content) : binaryFields(content);
    for (; fields.next(); entry++) read(fields);
  } catch {
    throw inputError(
      `${basename(file)} is cut off or is not COLMAP's, at entry ${entry + 1}.`,
      'Export the model again.',
    );
  }
}

const Finite = z.number().gt(-1e9).lt(1e9);
const Positive = Finite.positive();
const reals = (fields: Fields, length: number) => Array.from({ length }, () => fields.real());
const finite = (fields: Fields, length: number) => reals(fields, length).map((value) => Finite.parse(value));

function cameraIn(fields: Fields) {
  const model = fields.cameraModel();
  if (!model) throw new Error('unknown camera model');
  const [, parameters, focals] = model;
  const [width, height] = [Positive.parse(fields.whole(8)), Positive.parse(fields.whole(8))];
  const values = finite(fields, parameters);
  const [fx = 0, fy = 0, cx = 0, cy = 0] = focals === 1 ? [values[0], ...values] : values;
  const intrinsics: Intrinsics = [
    [Positive.parse(fx), 0, cx - 0.5],
    [0, Positive.parse(fy), cy - 0.5],
    [0, 0, 1],
  ];
  return { width, height, intrinsics };
}

function poseIn(fields: Fields): Extrinsics {
  const [w = 0, x = 0, y = 0, z = 0, ...shift] = finite(fields, 7);
  Positive.parse(Math.hypot(w, x, y, z));
  const columns = mat3.fromQuat([], quat.normalize([], [x, y, z, w]));
  return [0, 1, 2].map((row) => [columns[row], columns[row + 3], columns[row + 6], shift[row]]) as Extrinsics;
}

/** The images whose names are `wanted`, each with the points that it saw. */
export async function readModel(files: ModelFiles, wanted: (name: string) => boolean): Promise<ModelImage[]> {
  const cameras = new Map<number, ReturnType<typeof cameraIn>>();
  await eachEntry(files.cameras, (fields) => cameras.set(fields.whole(4), cameraIn(fields)));

  const images: (Omit<ModelImage, 'seen'> & { features: { x: number; y: number; id: number }[] })[] = [];
  await eachEntry(files.images, (fields) => {
    fields.whole(4);
    const [extrinsics, camera, name] = [poseIn(fields), cameras.get(fields.whole(4)), fields.name()];
    if (!camera) throw new Error('unknown camera');
    const count = fields.list(3);
    if (!wanted(name)) return fields.skip(24 * count);
    const features = [];
    for (let i = 0; i < count; i++)
      features.push({ x: fields.real() - 0.5, y: fields.real() - 0.5, id: fields.whole(8) });
    images.push({ ...camera, name, extrinsics, features });
  });

  const needed = new Set(images.flatMap(({ features }) => features.map(({ id }) => id)));
  const points = new Map<number, Vec3>();
  await eachEntry(files.points3D, (fields) => {
    const [id, point] = [fields.whole(8), reals(fields, 3) as Vec3];
    if (needed.has(id) && point.every((value) => Finite.safeParse(value).success)) points.set(id, point);
    fields.skip(3 + 8);
    fields.skip(8 * fields.list(2));
  });
  return images.map(({ features, ...image }) => ({
    ...image,
    seen: features.flatMap(({ x, y, id }) => {
      const point = points.get(id);
      return point && Number.isFinite(x + y) ? { x, y, point } : [];
    }),
  }));
}
