import { isContainer } from '../json';
import { brief } from '../text';

/** A side is undefined where the path does not exist. */
export interface Difference {
  path: string;
  before: unknown;
  after: unknown;
}

const isFlatList = (value: unknown) => Array.isArray(value) && !value.some(isContainer);

/** The leaves at which two JSON values differ. A list of plain values, such as a box, is one leaf. */
export function differences(before: unknown, after: unknown, path = ''): Difference[] {
  if (!isContainer(before) || !isContainer(after) || (isFlatList(before) && isFlatList(after))) {
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ path, before, after }];
  }
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => differences(before[key], after[key], path ? `${path}.${key}` : key));
}

export function describeDifference({ path, before, after }: Difference) {
  const show = (value: unknown) => (value === undefined ? 'nothing' : brief(JSON.stringify(value), 40));
  return `${path} ${show(before)} → ${show(after)}`.trim();
}
