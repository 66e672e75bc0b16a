import type { Floats } from './safetensors';

/** Unsigned bytes that cover a range, in which zero stays exact so that padding adds nothing. */
export function byteRange(min: number, max: number) {
  const low = Math.min(min, 0);
  const scale = Math.fround((Math.max(max, 0) - low) / 255 || 1);
  return { scale, zero: Math.round(Math.abs(low) / scale) };
}

/** Signed bytes, with one scale for each output channel (the first dimension). */
export function quantizeChannels(
  { dims: [channels = 1], data }: Floats,
  smallestScale: (channel: number) => number = () => 0,
) {
  const size = data.length / channels;
  const bytes = new Int8Array(data.length);
  const scales = Float32Array.from({ length: channels }, (_, channel) => {
    const weights = data.subarray(channel * size, (channel + 1) * size);
    const largest = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
    const scale = Math.max(largest / 127, smallestScale(channel), 1e-20);
    bytes.set(
      weights.map((weight) => Math.round(weight / scale)),
      channel * size,
    );
    return scale;
  });
  return { bytes, scales };
}
