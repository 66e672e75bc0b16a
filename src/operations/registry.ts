import { objectDetection } from './detection/operation';
import { inspectFrames } from './inspect-frames';
import type { Operation } from './operation';

export const OPERATIONS: readonly Operation[] = [inspectFrames, objectDetection];
