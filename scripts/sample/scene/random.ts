import { MathUtils } from 'three';

MathUtils.seededRandom(7);

export const between = (low: number, high: number) => MathUtils.lerp(low, high, MathUtils.seededRandom());

export const oneOf = <T>(choices: readonly [T, ...T[]]): T =>
  choices[Math.floor(between(0, choices.length))] ?? choices[0];

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
