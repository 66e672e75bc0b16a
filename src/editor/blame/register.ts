import { command } from '../commands/notices';
import { onRun } from '../commands/on-run';
import type { Workbench } from '../workbench';

export const registerBlame = (workbench: Workbench) => [
  onRun(workbench, 'retac.blame', async (subject) => (await import('./blame')).blameRun(workbench, subject)),
  command('retac.blameEvaluation', async (argument) => (await import('./blame')).blameEvaluation(workbench, argument)),
];
