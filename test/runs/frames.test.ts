import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { loadFrames, readFrame, restoreFrames } from '../../src/runs/frames';
import { SAMPLE_VIDEO, scratch, testData } from '../support/environment';
import { load, newContext, quadrants, refusal } from '../worker/media/support';

const withoutWorker = (context) => ({ ...context, worker: { call: () => Promise.reject(new Error('worker called')) } });

function copyOfSample() {
  const file = join(scratch(), 'copy.mp4');
  copyFileSync(SAMPLE_VIDEO, file);
  return file;
}

function changeOneByte(file) {
  const bytes = readFileSync(file);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(file, bytes);
}

describe('loadFrames', () => {
  test("picks the benchmark's own frames of a real video", async (context) => {
    const folder = testData(context, 'vsi-scenes/scannet/scene0488_00');
    const names = readdirSync(folder).sort();
    const { frames, warnings } = await load(`${folder}.mp4`);
    expect(frames.map(({ sourceIndex }) => sourceIndex)).toEqual(names.map((name) => parseInt(name)));
    expect(frames.at(-1)).toMatchObject({ id: 32, time: 597 / 24, width: 640, height: 480 });
    expect(warnings).toEqual([]);
    const small = (file) => sharp(file).resize(80, 60, { fit: 'fill' }).raw().toBuffer();
    for (const [i, name] of names.entries()) {
      const [ours, theirs] = await Promise.all([small(frames[i].file), small(join(folder, name))]);
      expect(ours.reduce((sum, value, j) => sum + Math.abs(value - theirs[j]), 0) / ours.length).toBeLessThan(3);
    }
  });

  test('needs no worker again until the count, the file or a blob changes', async () => {
    const [context, file] = [newContext(), copyOfSample()];
    const again = (count) => loadFrames([file], count, withoutWorker(context));
    const first = await loadFrames([file], 2, context);
    expect(await again(2)).toEqual(first);
    await expect(again(3)).rejects.toThrow('worker called');

    rmSync(context.store.blobPath(first.frames[1].digest));
    await expect(again(2)).rejects.toThrow('worker called');
    expect(await loadFrames([file], 2, context)).toEqual(first);

    changeOneByte(file);
    await expect(again(2)).rejects.toThrow('worker called');
  });

  test('sees an image added to a folder', async () => {
    const [context, folder] = [newContext(), scratch()];
    for (const length of [1, 2]) {
      await quadrants().toFile(join(folder, `${length}.jpg`));
      expect((await loadFrames([folder], 32, context)).frames).toHaveLength(length);
    }
  });

  test('fingerprints content, whatever the path or the count', async () => {
    const file = copyOfSample();
    const { fingerprint } = await load(SAMPLE_VIDEO, 2);
    expect((await load(file, 1)).fingerprint).toBe(fingerprint);
    changeOneByte(file);
    expect((await load(file, 1)).fingerprint).not.toBe(fingerprint);
  });

  test('calls that ask at the same time share one sampling, and each hears its progress', async () => {
    const done = [];
    const context = { ...newContext(), report: (progress) => done.push(progress.done) };
    const [first, second] = await Promise.all([1, 2].map(() => loadFrames([SAMPLE_VIDEO], 4, context)));
    expect(second).toEqual(first);
    expect(done).toEqual([1, 1, 2, 2, 3, 3, 4, 4]);
  });

  test('can be cancelled, and then run again', async () => {
    const [context, controller] = [newContext(), new AbortController()];
    const cancelling = { ...context, signal: controller.signal, report: () => controller.abort() };
    await expect(loadFrames([SAMPLE_VIDEO], 32, cancelling)).rejects.toMatchObject({ kind: 'cancelled' });
    expect((await loadFrames([SAMPLE_VIDEO], 32, context)).frames).toHaveLength(32);
  });

  test('names what is wrong with the input', async () => {
    const folder = scratch();
    writeFileSync(join(folder, 'empty.mp4'), '');
    for (const [paths, count, message] of [
      [[], 32, /No media/],
      [[join(folder, 'gone.mp4')], 32, /gone\.mp4 does not exist/],
      [[join(folder, 'empty.mp4')], 32, /empty\.mp4 is empty/],
      [[folder], 32, /holds no images/],
      [[folder, folder], 32, /not a plain file/],
      ...[0, 1.5, 5000].map((count) => [[SAMPLE_VIDEO], count, /whole number from 1 to 4096/]),
    ]) {
      await expect(loadFrames(paths, count, withoutWorker(newContext()))).rejects.toMatchObject(refusal(message));
    }
  });
});

describe('restoreFrames', () => {
  test('needs neither media nor worker while the blobs are there', async () => {
    const context = newContext();
    const recorded = await loadFrames([SAMPLE_VIDEO], 2, context);
    await expect(restoreFrames(['gone.mp4'], recorded, withoutWorker(context))).resolves.toBeUndefined();
  });

  test("rebuilds blobs under another machine's digests", async () => {
    const [original, context] = [await load(SAMPLE_VIDEO, 3), newContext()];
    const frames = original.frames.map((frame) => ({ ...frame, digest: String(frame.id).repeat(64) }));
    await restoreFrames([copyOfSample()], { ...original, frames }, context);
    for (const { digest, file } of frames) {
      expect(readFileSync(context.store.blobPath(digest)).equals(readFileSync(file))).toBe(true);
    }
  });

  test('refuses a moved or changed video, and a frame that it lacks', async () => {
    const [recorded, context, file] = [await load(SAMPLE_VIDEO, 1), newContext(), copyOfSample()];
    const beyond = { ...recorded, frames: [{ ...recorded.frames[0], sourceIndex: 1e6 }] };
    await expect(restoreFrames([file], beyond, context)).rejects.toMatchObject(refusal(/Frame 1 could not/));
    changeOneByte(file);
    await expect(restoreFrames([file], recorded, context)).rejects.toMatchObject(refusal(/has changed.*original back/));
    rmSync(file);
    await expect(restoreFrames([file], recorded, context)).rejects.toMatchObject(refusal(/not exist.*original back/));
    expect(existsSync(context.store.blobFolder)).toBe(false);
  });
});

describe('readFrame', () => {
  test('gives the blob if it fits, and else one shrunk copy', async () => {
    const context = newContext();
    const [frame] = (await loadFrames([SAMPLE_VIDEO], 1, context)).frames;
    const blob = readFileSync(context.store.blobPath(frame.digest));
    expect(blob.equals(await readFrame(frame, 640, withoutWorker(context)))).toBe(true);
    const shrunk = await readFrame(frame, 320, context);
    expect(await sharp(shrunk).metadata()).toMatchObject({ format: 'jpeg', width: 320, height: 240 });
    expect(shrunk.equals(await readFrame(frame, 320, withoutWorker(context)))).toBe(true);
    rmSync(join(context.store.root, 'cache'), { recursive: true });
    expect(shrunk.equals(await readFrame(frame, 320, context))).toBe(true);
  });

  test('says when the blob is missing', async () => {
    const [frame] = (await load(SAMPLE_VIDEO, 1)).frames;
    await expect(readFrame(frame, 640, newContext())).rejects.toThrow(/Frame 1 is missing.*Rerun/);
  });
});
