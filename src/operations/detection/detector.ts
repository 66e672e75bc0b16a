import type { Frame } from '../../frame';
import type { OperationContext, OperationSettings } from '../operation';
import type { Box, Unsearched } from './record';

/** One box in one frame. Its corners are fractions of the frame's width and height. */
export interface Find {
  object: string;
  box: Box;
  score: number;
}

export interface Search {
  objects: string[];
  frames: Frame[];
  threshold: number;
  /** Called once for each frame, as soon as it is done. */
  onFrame: (frame: Frame, finds: Find[], device: string) => void;
}

export interface Shortfall {
  /** A cause and its remedy, if the weights could not be had. */
  setback?: string | undefined;
  /** Names that turned out to be beyond the detector. */
  refused?: Unsearched[] | undefined;
}

export interface Detector {
  name: string;
  defaultThreshold: number;
  /** How many frames to start with, if a search costs nothing to begin. Otherwise it gets them all at once. */
  firstBatch?: number;
  /** Why it cannot search for this name, if it cannot. */
  refusal?(object: string): string | undefined;
  /** All that decides its output, besides the frame and the names. */
  version(settings: OperationSettings): unknown;
  search(search: Search, context: OperationContext): Promise<Shortfall>;
}
