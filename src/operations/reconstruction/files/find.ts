// Which files hold the cameras and depth of a scene's frames.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import type { Frame } from '../../../frame';
import { imagesIn, imagesOf, PICTURE_FOLDERS } from '../../../storage/media';

/** A frame's part of the files. */
export interface Member {
  frame: number;
  /** Its picture, unless the files came with none. */
  picture: string | undefined;
  /** What its other files are named by: the picture's name without the extension. */
  stem: string;
  /** Its place among all `total` pictures. */
  index: number;
}

export interface Capture {
  root: string;
  members: Member[];
  total: number;
  /** The video that they lie beside. */
  video?: string;
}

const stemOf = (file: string) => parse(file).name;

/** The folder above, if this one holds only a capture's pictures. */
const rootsOf = (folder: string) => (PICTURE_FOLDERS.includes(basename(folder)) ? [folder, dirname(folder)] : [folder]);

/** Every layout has one of these. Listing a folder for each of a benchmark's images would cost the square of their number. */
const SIGNS = ['poses.txt', 'pose', 'sparse', 'colmap', 'cameras.bin', 'cameras.txt'];
const mayHoldGeometry = (root: string) => SIGNS.some((name) => existsSync(join(root, name)));

/** The places where files for these frames would be, nearest first. */
export async function capturesOf(given: () => string[], frames: readonly Frame[]): Promise<Capture[]> {
  const paths = given().map((path) => resolve(path));
  const [first = ''] = paths;
  if (frames[0]?.time !== null) return besideVideo(first, frames);

  const isFolder = (await stat(first)).isDirectory();
  const folder = isFolder ? first : dirname(first);
  const roots = rootsOf(folder).filter(mayHoldGeometry);
  if (roots.length === 0) return [];
  const pictures = await (isFolder ? imagesOf(folder) : imagesIn(folder));
  const places = new Map(pictures.map((picture, index) => [picture, index]));
  const members = frames.flatMap(({ id, sourceIndex }) => {
    const picture = (isFolder ? pictures : paths)[sourceIndex] ?? '';
    const index = places.get(picture);
    return index === undefined ? [] : [{ frame: id, picture, stem: stemOf(picture), index }];
  });
  return members.length === frames.length ? roots.map((root) => ({ root, members, total: pictures.length })) : [];
}

/** A folder of the video's name, whose files are numbered by the video's frames, from 0. */
async function besideVideo(video: string, frames: readonly Frame[]): Promise<Capture[]> {
  const root = join(dirname(video), stemOf(video));
  if (!mayHoldGeometry(root)) return [];
  const pictures = await imagesOf(root);
  const files = pictures.length > 0 ? pictures : await imagesIn(join(root, 'depth'));
  const places = new Map(files.map((file, index) => [Number(/\d+$/.exec(stemOf(file))?.[0]), index]));
  const members = frames.flatMap(({ id, sourceIndex }) => {
    const index = places.get(sourceIndex);
    return index === undefined
      ? []
      : [{ frame: id, picture: pictures[index], stem: stemOf(files[index] ?? ''), index }];
  });
  // Pictures that were extracted at another rate, or counted from 1, would put each camera on the wrong frame.
  return places.has(0) && members.length > frames.length / 2 ? [{ root, members, total: files.length, video }] : [];
}
