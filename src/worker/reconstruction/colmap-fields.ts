// The fields of COLMAP's model files, in text or binary: https://colmap.github.io/format.html
import * as z from 'zod';

/** By id: the name, the number of parameters, and of focal lengths. Distortion, which follows those, is left aside. */
const CAMERA_MODELS = [
  ['SIMPLE_PINHOLE', 3, 1],
  ['PINHOLE', 4, 2],
  ['SIMPLE_RADIAL', 4, 1],
  ['RADIAL', 5, 1],
  ['OPENCV', 8, 2],
  ['OPENCV_FISHEYE', 8, 2],
  ['FULL_OPENCV', 12, 2],
  ['FOV', 5, 2],
  ['SIMPLE_RADIAL_FISHEYE', 4, 1],
  ['RADIAL_FISHEYE', 5, 1],
  ['THIN_PRISM_FISHEYE', 12, 2],
  ['RAD_TAN_THIN_PRISM_FISHEYE', 16, 2],
] as const;

/** The two forms hold the same fields in the same order. Each method throws if its field is not there. */
export interface Fields {
  /** Moves to the next camera, image or point, if there is one. */
  next(): boolean;
  whole(bytes: 4 | 8): number;
  real(): number;
  cameraModel(): (typeof CAMERA_MODELS)[number] | undefined;
  name(): string;
  /** How many items of this many fields follow. */
  list(fields: number): number;
  skip(bytes: number): void;
}

export function binaryFields(bytes: Buffer): Fields {
  let offset = 0;
  const take = (size: number) => (offset += size) - size;
  const whole = (size: 4 | 8) => (size === 8 ? Number(bytes.readBigInt64LE(take(8))) : bytes.readUInt32LE(take(4)));
  let left = whole(8);
  return {
    next: () => left-- > 0,
    whole,
    real: () => bytes.readDoubleLE(take(8)),
    cameraModel: () => CAMERA_MODELS[whole(4)],
    name: () =>
      bytes.toString(
        'utf8',
        offset,
        (offset = z
          .int()
          .positive()
          .parse(bytes.indexOf(0, offset) + 1)) - 1,
      ),
    list: () => z.int().nonnegative().parse(whole(8)),
    skip: take,
  };
}

export function textFields(text: string): Fields {
  const lines = text.split('\n').values();
  let words: string[] = [];
  let at = 0;
  const load = (line = '') => {
    [words, at] = [line.match(/\S+/g) ?? [], 0];
  };
  function real() {
    const number = Number(words[at++]);
    if (Number.isNaN(number)) throw new Error('not a number');
    return number;
  }
  return {
    next() {
      for (let line = lines.next(); !line.done; line = lines.next()) {
        load(line.value);
        if (words[0]?.startsWith('#') === false) return true;
      }
      return false;
    },
    whole: real,
    real,
    cameraModel() {
      const word = words[at++];
      return CAMERA_MODELS.find(([name]) => name === word);
    },
    // An image's features are on a line of their own, which may be empty.
    name() {
      const name = words.slice(at).join(' ');
      load(lines.next().value);
      return name;
    },
    list: (fields) => (words.length - at) / fields,
    skip: () => undefined,
  };
}
