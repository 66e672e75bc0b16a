import type { Units } from './space';

declare const unit: unique symbol;

/** A length that is known to be in metres. Only `inMetres` makes one. */
export type Metres = number & { readonly [unit]: 'meters' };

export const inMetres = (length: number, units: Units) => (units === 'meters' ? (length as Metres) : undefined);

const METRES_IN = { meters: 1, centimeters: 0.01, millimeters: 0.001, feet: 0.3048, inches: 0.0254 };
export type LengthUnit = keyof typeof METRES_IN;

export const convert = (length: Metres, to: LengthUnit) => length / METRES_IN[to];

/** For people: "1.25 m", or "1.25 (unscaled)". */
export const showLength = (length: number, units: Units) =>
  `${length.toFixed(2)} ${units === 'meters' ? 'm' : '(unscaled)'}`;

export const showArea = (area: number, units: Units) =>
  `${area.toFixed(1)} ${units === 'meters' ? 'm²' : '(unscaled)'}`;
