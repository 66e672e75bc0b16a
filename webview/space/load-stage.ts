// three.js is in a bundle of its own, so that a run opens without it.
import type { Stage, StageListener } from './stage/stage';

declare global {
  /** Set by that bundle. An exported page has it from the start. */
  var createStage: ((listener: StageListener) => Stage) | undefined;
}

const own = document.currentScript as HTMLScriptElement | null;

export async function loadStage(listener: StageListener) {
  if (!globalThis.createStage) {
    await new Promise((settle) => {
      const script = { src: new URL('space.js', own?.src), nonce: own?.nonce, onload: settle, onerror: settle };
      document.head.append(Object.assign(document.createElement('script'), script));
    });
  }
  if (!globalThis.createStage) throw new Error('The 3D view could not be loaded. Close the run and open it again.');
  return globalThis.createStage(listener);
}
