import { messageOf } from '../../errors';
import type { Workbench } from '../workbench';
import { command, needsModel, notify } from './notices';
import type { Subject } from './target';

/** Registers a command that acts on a run: the one that its argument names, or else the active one. */
export const onRun = (workbench: Workbench, id: string, act: (subject: Subject) => Promise<unknown>) =>
  command(id, async (argument) => {
    const { targetOf, withSubject } = await import('./target');
    return withSubject(workbench, argument, (subject) =>
      act(subject).catch((error: unknown) => {
        if (!needsModel(messageOf(error))) throw error;
        // A run keeps its own model, so if that is out of reach, choosing one for new runs would not help.
        const withModel = id.startsWith('retac.retake') ? 'retac.retakeWithModel' : 'retac.rerunWithModel';
        notify('error', messageOf(error), { 'Rerun with Model': [withModel, targetOf(subject)] });
      }),
    );
  });
