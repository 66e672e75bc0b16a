// The words on the graph, on screen and in its export.
import { idOf } from '../../src/graph/history';
import type { NodeView } from '../../src/runs/view';
import { shortName, words } from '../names';

/** It needs no more than a line. */
export const isPassedCheck = ({ kind, tone }: NodeView) => kind === 'check' && tone === 'good';

/** Of the card that the node heads. A part that stands in for its whole goes by the whole's name. */
export function titleOf({ ref, parent, kind }: NodeView) {
  const name = words(idOf(parent ?? ref));
  return kind === 'check' ? name.replace(/^check /, '') : name;
}

export const asideOf = (node: NodeView) =>
  isPassedCheck(node) ? `${node.reads.length}/${node.reads.length}` : (node.error ?? node.summary);

/** A part goes by what its id adds to its whole's. */
export function rowNameOf(node: NodeView) {
  const whole = idOf(node.parent ?? '').split('/');
  const own = node.id.split('/').filter((segment, index) => segment !== whole[index]);
  return node.parent && own.length > 0 ? words(own.join('/')) : shortName(node);
}

export function causeOf(nodes: readonly NodeView[], round: number) {
  const cause = nodes.find((node) => node.kind === 'recovery' && node.round === round - 1);
  return cause ? `after ${cause.summary}` : '';
}
