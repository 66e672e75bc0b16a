import * as z from 'zod';
import { Vec3 } from '../../geometry/space';
import type { Node } from '../../graph/graph';
import { spread } from '../../operations/composite';
import { withPrerequisites } from '../../operations/steps';
import type { Step } from './schemas';
import { isEdited } from './state';

const Fields = z.record(z.string(), z.unknown());

function holdsPoint(value: unknown): boolean {
  if (Vec3.safeParse(value).success) return true;
  const items: unknown[] = Array.isArray(value) ? value : Object.values(Fields.safeParse(value).data ?? {});
  return items.some(holdsPoint);
}

/** The points and vectors behind these steps that the planner wrote as numbers. No operation measured them. */
export function assumptionsBehind(plan: readonly Node<Step>[], ids: readonly string[]) {
  const needed = withPrerequisites(
    plan.map(({ value }) => value),
    ids,
  );
  const planned = plan.filter((node) => needed.has(node.value.id) && !isEdited(node));
  return planned
    .flatMap(({ value }) => spread(value))
    .flatMap(({ id, arguments: args }) =>
      Object.entries(args)
        .filter(([name, value]) => name !== 'frame_ids' && holdsPoint(value))
        .map(([name]) => `${name} of ${id}`),
    );
}
