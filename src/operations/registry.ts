import { COMPOSITE, compositeOf } from './composite';
import { objectDetection } from './detection/operation';
import { inspectFrames } from './inspect-frames';
import { detectorRole, modelDetection } from './model-detection';
import type { Operation, OperationSettings } from './operation';
import type { Catalogue } from './remote/catalogue';
import { withRemoteTools } from './remote/operations';
import type { ToolServer } from './remote/server';

/** The roles that operations give a language model. Every agent has them besides its own. */
export const OPERATION_ROLES = [detectorRole];

/** The common operations and an agent's `added` ones. A tool of the user's replaces any of them. */
export function operationsFor(
  { detector, tools }: Pick<OperationSettings, 'detector'> & { tools?: Catalogue | undefined },
  server?: ToolServer,
  added: readonly Operation[] = [],
) {
  const own: Operation[] = [inspectFrames, detector === 'model' ? modelDetection : objectDetection, ...added];
  const primitives = (tools ? withRemoteTools(own, tools, server) : own).filter(({ name }) => name !== COMPOSITE);
  return [...primitives, compositeOf(primitives)] as Operation[];
}
