// What the rules plan for a measurement, and how they read its records.
import { escapePath, getProperty } from 'dot-prop';
import * as z from 'zod';
import { Units } from '../../../geometry/space';
import { errorIn } from '../../../operations/toolbox';
import type { InputsOf, perceiver } from '../roles';
import type { Reading, Reported, Step } from '../schemas';
import type { Dimension, Measurement } from './measurement';
import { DETECTION, requirementId } from './question';

/** A step, and the requirement that it settles if it has one. */
type Planned = Omit<Step, 'targets' | 'expected_output'> & { need?: string };

const DIMENSIONS: Record<Dimension, string> = { longest: 'longest side', length: 'length', height: 'height' };

function stepsFor(question: Measurement): Planned[] {
  const { objects } = question;
  const [first = '', second = '', third = ''] = objects;
  const geometry = { operation: 'reconstruct_geometry', arguments: {} };
  if (question.form === 'room') {
    const floor = {
      operation: 'floor_area',
      arguments: { geometry_step: { ref: 's1' } },
      need: 'The area of the floor',
    };
    return numbered([geometry, floor]);
  }

  const located = [
    { operation: DETECTION, arguments: { objects } },
    geometry,
    { operation: 'localize_objects', arguments: { detection_step: { ref: 's1' }, geometry_step: { ref: 's2' } } },
  ];
  const merged = { operation: 'associate_instance', arguments: { locations: { ref: 's3' } } };
  if (question.form === 'count') return numbered([...located, { ...merged, need: `The ${first} count` }]);

  const measuring = (operation: string, args: object, need: string) => ({
    operation,
    arguments: { ...args, locations: { ref: 's4' } },
    need,
  });
  const between = (other: string, more = {}) =>
    measuring(
      'compute_closest_point_distance',
      { object_a: first, object_b: other, ...more },
      `The distance from the ${first} to the ${other}`,
    );
  const pose = (field: string) => ({ ref: 's5', field });
  const measures = () => {
    switch (question.form) {
      case 'size':
        return [measuring('object_extent', { object: first }, `The ${DIMENSIONS[question.dimension]} of the ${first}`)];
      case 'centres':
        return [measuring('compute_distance', { a: first, b: second }, `The distance between the two centres`)];
      case 'closest':
      case 'farthest':
        return objects.slice(1).map((other) => between(other, { nearest: true }));
      case 'direction':
        return [
          measuring(
            'observer_pose',
            { observer: first, facing: second },
            `The view from the ${first} to the ${second}`,
          ),
          measuring(
            'compute_rel_dir',
            { target: third, observer: pose('position'), forward: pose('forward'), back_angle: question.backAngle },
            `The clockwise turn that faces the ${third}`,
          ),
        ];
      default:
        return [between(second)];
    }
  };
  return numbered([...located, merged, ...measures()]);
}

const numbered = (steps: Omit<Planned, 'id'>[]) => steps.map((step, index) => ({ id: `s${index + 1}`, ...step }));

export const needsOf = (question: Measurement) => stepsFor(question).flatMap(({ need }) => need ?? []);

export function survey(question: Measurement): Step[] {
  let needs = 0;
  return stepsFor(question).map(({ need, ...step }) => ({
    ...step,
    targets: need === undefined ? [] : [requirementId(needs++)],
    expected_output: need ?? 'What later steps measure',
  }));
}

export const Measured = z.object({
  units: Units,
  objects: z.array(z.string()).default([]),
  frame_ids: z.array(z.int()).default([]),
  doubts: z.array(z.string()).default([]),
  camera_doubt: z.string().default(''),
  instances: z.array(z.object({ object: z.string(), frame_ids: z.array(z.int()) })).default([]),
  missing: z.array(z.object({ reason: z.string() })).default([]),
});
type Measured = z.infer<typeof Measured>;

type Found = Pick<Reported, 'unit' | 'tool_field'> & Partial<Pick<Reported, 'objects' | 'frame_ids'>>;

const length = (field: string, { units }: Measured): Found => ({ tool_field: field, unit: units });

/** Where each operation's record holds what a requirement asks for. */
const READERS = new Map<string, (record: Measured, need: string) => Found | undefined>([
  [
    'associate_instance',
    ({ instances }, need) => {
      // A user may have had the step search under another name.
      const { object } = instances.find((one) => need === `The ${one.object} count`) ?? instances[0] ?? {};
      const frame_ids = instances.flatMap((one) => (one.object === object ? one.frame_ids.slice(0, 1) : []));
      if (object === undefined) return undefined;
      return {
        tool_field: `counts.${escapePath(object)}`,
        unit: null,
        objects: [object],
        frame_ids: [...new Set(frame_ids)],
      };
    },
  ],
  [
    'object_extent',
    (record, need) => {
      const [dimension] = Object.entries(DIMENSIONS).find(([, words]) => need.startsWith(`The ${words}`)) ?? [];
      return length(dimension ?? 'longest', record);
    },
  ],
  ['floor_area', ({ units }) => ({ tool_field: 'area', unit: units === 'meters' ? 'square meters' : units })],
  ['compute_distance', (record) => length('distance', record)],
  ['compute_closest_point_distance', (record) => length('distance', record)],
  ['observer_pose', () => ({ tool_field: 'forward', unit: null })],
  ['compute_rel_dir', () => ({ tool_field: 'turn_angle_deg', unit: 'degrees' })],
]);

export const isMeasuring = (operation: string) => READERS.has(operation);

export function readMeasurement({ step, targets, record: raw }: InputsOf<typeof perceiver>): Reading {
  const record = Measured.safeParse(raw).data;
  const reading: Reading = { evidence: [], unresolved: [], conflicts: [] };
  for (const { id, description } of targets) {
    const found = record && READERS.get(step.operation)?.(record, description);
    const held: unknown = found && getProperty(raw, found.tool_field ?? '');
    if (!record || !found || held === undefined) {
      reading.unresolved.push(id);
      reading.conflicts.push(errorIn(raw) ?? record?.missing[0]?.reason ?? 'The record does not hold it.');
      continue;
    }
    const value = typeof held === 'number' ? held : null;
    const amount = value === null ? `along ${JSON.stringify(held)}` : `${value} ${found.unit ?? ''}`.trim();
    const { objects, frame_ids } = record;
    reading.evidence.push({
      requirement_id: id,
      claim: `${description} is ${amount}.`,
      objects,
      frame_ids,
      value,
      ...found,
    });
  }
  return reading;
}
