import pLimit from 'p-limit';
import type { Report } from '../api';
import { runDetr } from './detr/detect';
import { runOwlv2 } from './owlv2/detect';
import { WeightsUnavailable } from './weights';

// A network takes every core, and two jobs at once would each download and load it.
const oneAtATime = pLimit(1);

const job =
  <Input, Output>(run: (input: Input, report: Report) => Promise<Output>) =>
  async (input: Input, report: Report): Promise<{ output?: Output; setback?: string }> => {
    try {
      return { output: await oneAtATime(() => run(input, report)) };
    } catch (error) {
      if (error instanceof WeightsUnavailable) return { setback: error.message };
      throw error;
    }
  };

export const detr = job(runDetr);
export const owlv2 = job(runOwlv2);
