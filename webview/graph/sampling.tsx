import type { Snapshot } from '../../src/protocol';

/** In the graph's place, until the run begins. */
export function Sampling({ progress: { message, done, total }, boxes }: NonNullable<Snapshot['prelude']>) {
  return (
    <section className="graph sampling" aria-label="Sampling">
      <h2>{total === undefined ? message : `${message}: ${done ?? 0} of ${total}`}</h2>
      <progress value={done} max={total} aria-label={message} />
      <p className="quiet">
        The run begins once it has them all.
        {boxes.length > 0 && ' The boxes are a first look at some of them by DETR, and no part of the run.'}
      </p>
    </section>
  );
}
