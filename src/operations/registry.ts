import { COMPOSITE, compositeOf } from './composite';
import { objectDetection } from './detection/operation';
import { inspectFrames } from './inspect-frames';
import { detectorRole, modelDetection } from './model-detection';
import type { Operation, OperationSettings } from './operation';
import { reconstructGeometry } from './reconstruction/operation';
import type { Catalogue } from './remote/catalogue';
import { withRemoteTools } from './remote/operations';
import type { ToolServer } from './remote/server';
import { spatialOperations } from './spatial/all';

/** The roles that operations give a language model. Every agent has them besides its own. */
export const OPERATION_ROLES = [detectorRole];

/** The common operations and an agent's `added` ones. A tool of the user's replaces any of them. */
export function operationsFor(
  { detector, preset, tools }: Pick<OperationSettings, 'detector' | 'preset'> & { tools?: Catalogue | undefined },
  server?: ToolServer,
  added: readonly Operation[] = [],
) {
  const own: Operation[] = [
    inspectFrames,
    detector === 'model' ? modelDetection : objectDetection,
    reconstructGeometry,
    ...spatialOperations(preset),
    ...added,
  ];
  const primitives = (tools ? withRemoteTools(own, tools, server) : own).filter(({ name }) => name !== COMPOSITE);
  return [...primitives, compositeOf(primitives)] as Operation[];
}
