import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RetacError } from '../../../src/errors';
import { cameraFromPose, readIntrinsics, readNumbers } from '../../../src/operations/reconstruction/files/matrices';
import { Unavailable } from '../../../src/operations/reconstruction/source';
import { ROOT, scratch } from '../../support/environment';
import { damaged, expectReadOrRefused } from '../../support/fuzz';

const sample = (name) => readFileSync(join(ROOT, 'media/sample/room', name), 'utf8');
const firstPose = sample('poses.txt').match(/\S+/g).slice(0, 16).join(' ');

test.for([
  ['intrinsics', sample('K.txt'), readIntrinsics],
  ['poses', firstPose, (file) => cameraFromPose(readNumbers(file))],
])('damaged %s give finite numbers, or the reason', ([, text, read]) => {
  const file = join(scratch(), 'numbers.txt');
  const holds = (bytes) => {
    writeFileSync(file, bytes);
    const matrix = read(file);
    expect(typeof matrix === 'string' || matrix.flat().every(Number.isFinite)).toBe(true);
  };
  return expectReadOrRefused(damaged(text), holds, 300, [RetacError, Unavailable]);
});
