import * as z from 'zod';
import type { Visit } from '../../graph/history';
import { Detection } from '../../operations/detection/record';
import type { FrameBox } from '../../protocol';

const Detected = z.object({ detections: z.array(Detection) });

/** The boxes in a record's value, whichever operation made it. */
export const boxesIn = (value: unknown, record: string): FrameBox[] =>
  Detected.safeParse(value).data?.detections.map((detection, index) => ({ ...detection, record, index })) ?? [];

export const boxesOf = (nodes: readonly Pick<Visit, 'ref' | 'kind' | 'value'>[]) =>
  nodes.filter(({ kind }) => kind === 'record').flatMap(({ ref, value }) => boxesIn(value, ref));
