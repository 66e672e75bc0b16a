import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelFiles } from '../../../worker/reconstruction/colmap-model';

function modelIn(folder: string): ModelFiles[] {
  const named = (extension: string) => {
    const file = (name: string) => join(folder, `${name}.${extension}`);
    return { cameras: file('cameras'), images: file('images'), points3D: file('points3D') };
  };
  const found = [named('bin'), named('txt')].find(({ cameras, images }) => existsSync(cameras) && existsSync(images));
  return found ? [found] : [];
}

/** The model in this folder, or else those in its folders `0`, `1` and so on. */
export function modelsIn(folder: string) {
  const own = modelIn(folder);
  if (own.length > 0 || !existsSync(folder) || !statSync(folder).isDirectory()) return own;
  const numbered = readdirSync(folder).filter((name) => /^\d+$/.test(name));
  return numbered.sort().flatMap((name) => modelIn(join(folder, name)));
}
