import type { NodeView } from '../src/runs/view';

/** `s1.1` for `evidence/s1.1`. */
export const shortName = ({ id }: Pick<NodeView, 'id'>) => id.slice(id.lastIndexOf('/') + 1);

export const words = (name: string) => name.replace(/[_/]/g, ' ');

export const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(' ');
