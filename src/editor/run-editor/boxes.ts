import { z } from 'zod';
import type { Visit } from '../../graph/history';
import { Detection } from '../../operations/detection/record';
import type { FrameBox } from '../../protocol';

const Detections = z.array(Detection);
const Detected = z.object({ detections: Detections });

export const boxesIn = (detections: unknown, record: string): FrameBox[] =>
  (Detections.safeParse(detections).data ?? []).map((detection) => ({ ...detection, record }));

/** The boxes of every record that holds detections, whichever operation made it. */
export const boxesOf = (nodes: readonly Pick<Visit, 'ref' | 'kind' | 'value'>[]): FrameBox[] =>
  nodes
    .filter(({ kind }) => kind === 'record')
    .flatMap(
      ({ ref, value }) => Detected.safeParse(value).data?.detections.map((one) => ({ ...one, record: ref })) ?? [],
    );
