import type { Method } from './request';

const retac = (name: string, options: Method['options']): Method => ({ name, agent: 'retac', options });
const gca = (name: string, options: Method['options']): Method => ({ name, agent: 'gca', options });

/** The rows of each paper's ablation. The whole method is first, since the others are compared with it. */
export const ABLATIONS = {
  retac: [
    retac('retac', {}),
    { name: 'direct', agent: 'direct' },
    { name: 'cot', agent: 'cot' },
    retac('always-refine', { route: 'always' }),
    retac('never-refine', { route: 'never' }),
    retac('general-planning', { planning: 'general' }),
    retac('full-restart', { recovery: 'restart' }),
    retac('general-reflection', { recovery: 'reflect' }),
    // Its rounds give the scores for T from 0 to 3.
    retac('budget-3', { budget: 3 }),
  ],
  gca: [
    gca('gca', {}),
    { name: 'cot', agent: 'cot' },
    gca('tools', { constraint: 'none', formulas: false, feedback: false }),
    gca('tools+formulas', { constraint: 'none', feedback: false }),
    gca('tools+formulas+feedback', { constraint: 'none' }),
    gca('constraint-in-prompt', { constraint: 'prompt' }),
  ],
} satisfies Record<string, Method[]>;
