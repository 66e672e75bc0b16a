import pLimit from 'p-limit';
import type { Report } from '../api';
import { runDetr } from './detr/detect';
import { WeightsUnavailable } from './weights';

// A network takes every core, and two jobs at once would each download and load it.
const oneAtATime = pLimit(1);

const job =
  <Input>(run: (input: Input, report: Report) => Promise<void>) =>
  async (input: Input, report: Report): Promise<{ setback?: string }> => {
    try {
      await oneAtATime(run, input, report);
      return {};
    } catch (error) {
      if (error instanceof WeightsUnavailable) return { setback: error.message };
      throw error;
    }
  };

export const detr = job(runDetr);
