// Frames as the networks take them.
import { Tensor } from 'onnxruntime-node';
import type { Shot, Size } from '../../../geometry/depth';
import { decode, type Image } from '../../perception/images';
import type { StoredFrame } from '../views';
import { resized } from './resize';

const LONG_SIDE = 504;
export const PATCH = 14;

/** Python rounds a half to the even number. */
const halfToEven = (value: number) => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

function bounded({ width, height }: Size): Size {
  const side = (length: number) => Math.max(1, halfToEven(length * (LONG_SIDE / Math.max(width, height))));
  return { width: side(width), height: side(height) };
}

function inPatches(frame: Size): Size {
  const { width, height } = bounded(frame);
  const side = (length: number) => Math.max(1, Math.round(length / PATCH)) * PATCH;
  return { width: side(width), height: side(height) };
}

/** Frames of different shapes are cut, about their middles, to what they have in common. */
export const commonSize = (frames: readonly Size[]): Size => ({
  width: Math.min(...frames.map((frame) => inPatches(frame).width)),
  height: Math.min(...frames.map((frame) => inPatches(frame).height)),
});

const marginsOf = (whole: Size, cut: Size) => [(whole.width - cut.width) / 2, (whole.height - cut.height) / 2] as const;

export async function pictureOf(frame: StoredFrame, size: Size): Promise<Image> {
  const whole = resized(resized(await decode(frame.file), bounded(frame)), inPatches(frame));
  const [left, top] = marginsOf(whole, size);
  const data = new Uint8Array(3 * size.width * size.height);
  for (let y = 0; y < size.height; y++) {
    const start = 3 * ((top + y) * whole.width + left);
    data.set(whole.data.subarray(start, start + 3 * size.width), 3 * y * size.width);
  }
  return { ...size, data };
}

/** A shot of a frame's cut picture, in the whole one. */
export function uncut(shot: Shot, frame: Size): Shot {
  const whole = inPatches(frame);
  const [left, top] = marginsOf(whole, shot);
  const [[fx, , cx], [, fy, cy], last] = shot.intrinsics;
  const pixels = shot.pixels.map((value, i) => value + (i % 2 === 0 ? left : top));
  return { ...shot, ...whole, intrinsics: [[fx, 0, cx + left], [0, fy, cy + top], last], pixels };
}

/** Each picture as three planes from 0 to 1, less `mean` and over `deviation`. `batch` leads the tensor's shape. */
export function planesOf(pictures: Image[], batch: number[], mean = [0, 0, 0], deviation = [1, 1, 1]) {
  const { width = 0, height = 0 } = pictures[0] ?? {};
  const area = width * height;
  const planes = new Float32Array(pictures.length * 3 * area);
  for (const [index, { data }] of pictures.entries()) {
    for (let channel = 0; channel < 3; channel++) {
      const [start, less, over] = [(3 * index + channel) * area, mean[channel] ?? 0, deviation[channel] ?? 1];
      for (let i = 0; i < area; i++) planes[start + i] = ((data[3 * i + channel] ?? 0) / 255 - less) / over;
    }
  }
  return new Tensor(planes, [...batch, 3, height, width]);
}
