// Cameras, as text files of numbers.
import { basename } from 'node:path';
import { cameraAt } from '../../../geometry/cameras';
import { isRotation, nearestRotation } from '../../../geometry/similarity';
import type { Extrinsics, Intrinsics, Vec3 } from '../../../geometry/space';
import type { Axes } from '../../../geometry/vectors';
import { readText } from '../../../storage/files';
import { brief } from '../../../text';
import { Unavailable } from '../source';

const NOT_FINITE = /^[+-]?(nan|inf|1\.#)/i;

/** Every number of a file, however they are spread over its lines. */
export function readNumbers(file: string) {
  return readText(file)
    .split('\n')
    .flatMap((line, index) =>
      (line.replace(/(^|\s)#.*/, '').match(/[^\s,;[\]]+/g) ?? []).map((word) => {
        if (NOT_FINITE.test(word) || !Number.isNaN(Number(word))) return Number(word);
        throw new Unavailable(
          `${basename(file)}:${index + 1}: "${brief(word, 20)}" is not a number. Correct the file.`,
        );
      }),
    );
}

/** From a 3x3 or a 4x4 matrix. */
export function readIntrinsics(file: string): Intrinsics {
  const numbers = readNumbers(file);
  const side = Math.sqrt(numbers.length);
  const [fx = 0, cx = 0, fy = 0, cy = 0] = [0, 2, side + 1, side + 2].map((cell) => numbers[cell]);
  if ((side !== 3 && side !== 4) || ![fx, fy, cx, cy].every((value) => value > 0 && value < Infinity))
    throw new Unavailable(`${basename(file)} is not a camera matrix. Write it as "fx 0 cx", "0 fy cy", "0 0 1".`);
  return [
    [fx, 0, cx],
    [0, fy, cy],
    [0, 0, 1],
  ];
}

/** Beyond any map's coordinates. */
const FARTHEST = 1e9;

/** From the 12 or 16 numbers of a camera-to-world matrix, row by row. A string says why they are no pose. */
export function cameraFromPose(numbers: readonly number[]): Extrinsics | string {
  if (numbers.length !== 12 && numbers.length !== 16) return 'Not placed, since the pose is not a 4x4 or 3x4 matrix';
  if (!numbers.every((value) => Math.abs(value) < FARTHEST)) return 'Not placed, since the pose is not finite';
  const column = (index: number) => [0, 4, 8].map((row) => numbers[row + index]) as Vec3;
  const axes: Axes = [column(0), column(1), column(2)];
  if (!isRotation(axes) || numbers.slice(12, 15).some((value) => Math.abs(value) > 1e-3))
    return 'Not placed, since the pose is not a rotation and a shift, row by row';
  return cameraAt(column(3), nearestRotation(axes));
}
