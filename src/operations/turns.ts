import { cancelled } from '../errors';

const lastInLine = new Map<unknown, Promise<unknown>>();

/** Work on one subject takes turns, so that the rest find the first's result, or go on with it if that was cancelled. */
export async function inTurn<T>(subject: unknown, signal: AbortSignal | undefined, work: () => Promise<T>) {
  const turn = (lastInLine.get(subject) ?? Promise.resolve()).then(() => {
    if (signal?.aborted) throw cancelled();
    return work();
  });
  const ended: Promise<unknown> = turn
    .catch(() => undefined)
    .then(() => lastInLine.get(subject) === ended && lastInLine.delete(subject));
  lastInLine.set(subject, ended);
  return new Promise<T>((resolve, reject) => {
    const cancel = () => reject(cancelled());
    signal?.addEventListener('abort', cancel);
    void turn.then(resolve, reject).finally(() => signal?.removeEventListener('abort', cancel));
  });
}
