import type { Units } from './space';

declare const unit: unique symbol;

/** A length that is known to be in metres. Only `toMetres` makes one, and it takes no unscaled length. */
export type Metres = number & { readonly [unit]: 'meters' };

const METRES_IN = { meters: 1, centimeters: 0.01, millimeters: 0.001, feet: 0.3048, inches: 0.0254 };
export type LengthUnit = keyof typeof METRES_IN;

export const toMetres = (length: number, from: LengthUnit) => (length * METRES_IN[from]) as Metres;
export const convert = (length: Metres, to: LengthUnit) => length / METRES_IN[to];

/** For people: "1.25 m", or "1.25 (unscaled)". */
export const showLength = (length: number, units: Units) =>
  `${length.toFixed(2)} ${units === 'meters' ? 'm' : '(unscaled)'}`;

export const showArea = (area: number, units: Units) =>
  `${area.toFixed(1)} ${units === 'meters' ? 'm²' : '(unscaled)'}`;
