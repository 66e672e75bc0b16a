import pLimit from 'p-limit';
import { inputError, messageOf, RetacError } from '../../errors';
import type { Sampling } from '../../frame';
import { digestOf } from '../../graph/digest';
import { groupBy, sum } from '../../lists';
import { loadFrames, type MediaContext } from '../../runs/frames';
import { findMedia } from '../../storage/media';
import { brief, count } from '../../text';
import type { Question } from '../benchmark';

export const mediaKey = ({ id, media }: Question) => JSON.stringify(Array.isArray(media) ? media : id);

/** Questions on the same media follow each other, so that its frames, boxes and geometry are made once. */
export const sceneByScene = (questions: readonly Question[]) => [...groupBy(questions, mediaKey).values()].flat();

/**
 * For each question's id, a digest of what is asked, with its media by size: that survives a move, and tells other
 * footage apart without reading it. Throws if any media is missing.
 */
export async function digestQuestions(questions: readonly Question[], remedy: string) {
  const digests = new Map<string, string>();
  const missing: { fault: string; same: Question[] }[] = [];
  await pLimit(8).map(groupBy(questions, mediaKey).values(), async (same) => {
    const paths = same[0]?.media;
    try {
      const sizes = Array.isArray(paths) ? (await findMedia(paths, '')).files.map(({ size }) => size) : [];
      for (const { id, task, text, choices, truth } of same) {
        digests.set(id, digestOf([task, text, choices, truth, sizes]).slice(0, 16));
      }
    } catch (error) {
      missing.push({ fault: `${brief(same[0]?.id ?? '', 40)}: ${messageOf(error).trim()}`, same });
    }
  });
  if (missing.length === 0) return digests;
  const faults = missing.map(({ fault }) => `\n  ${fault}`).sort();
  const lacking = count(sum(missing.map(({ same }) => same.length)), 'question');
  throw inputError(
    `Media is missing for ${lacking} of ${questions.length}:${faults.slice(0, 5).join('')}${faults.length > 5 ? '\n  ...' : ''}`,
    `\n${remedy}`,
  );
}

export interface Scene {
  media: string[];
  sampling: Sampling;
}

/** Gives each question's frames. Those of the two latest scenes are kept at hand. */
export function frameSource(frames: number, context: MediaContext) {
  const { store } = context;
  const limit = pLimit(2);
  const latest = new Map<string, Promise<Scene>>();

  async function load({ media: given }: Question) {
    // Images from inside the data file become files, from which a run can rebuild its frames.
    const keep = (bytes: Uint8Array) => store.blobPath(store.putBlob(bytes, undefined, 'image'), 'image');
    const media = Array.isArray(given) ? given : (await given()).map(keep);
    return { media, sampling: await loadFrames(media, frames, context) };
  }
  return (question: Question) => {
    const key = mediaKey(question);
    const scene =
      latest.get(key) ??
      limit(load, question).catch((error: unknown) => {
        // A broken file would fail again, but a killed worker must not fail the rest of the scene's questions.
        if (!(error instanceof RetacError && error.kind === 'input')) latest.delete(key);
        throw error;
      });
    latest.set(key, scene);
    for (const old of [...latest.keys()].slice(0, -2)) latest.delete(old);
    return scene;
  };
}
