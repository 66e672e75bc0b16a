import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { objectDetection } from '../../../src/operations/detection/operation';
import { Store } from '../../../src/storage/store';
import { checkpointFolder, weightFile, WeightsUnavailable } from '../../../src/worker/perception/weights';
import { scratch } from '../../support/environment';
import { mockHub, pin, startWorker } from './support';
import { damaged, expectReadOrRefused } from '../../support/fuzz';

const BYTES = Buffer.alloc(2_500_000, 'weights');
const checkpoint = { repository: 'maker/model', revision: 'abc', files: { 'w.bin': pin(BYTES) } };
const serve = (_, response) => response.end(BYTES);

function source(modelFolder = scratch()) {
  const folder = join(modelFolder, 'maker/model');
  mkdirSync(folder, { recursive: true });
  return { folder, get: (report = () => {}) => weightFile({ checkpoint, modelFolder }, 'w.bin', report) };
}

test('downloads the pinned revision once, through redirects, with progress', async () => {
  const requests = await mockHub((request, response) =>
    request.url === '/cdn' ? response.end(BYTES) : response.writeHead(302, { location: '/cdn' }).end(),
  );
  const { get } = source();
  const progress = [];
  const file = await get(({ done, total }) => progress.push(`${done}/${total}`));
  expect(readFileSync(file).equals(BYTES)).toBe(true);
  expect(progress).toEqual(['1/3', '2/3', '3/3']);
  expect(await get()).toBe(file);
  expect(requests).toEqual(['/maker/model/resolve/abc/w.bin', '/cdn']);
});

test.each([
  ['the hub answered 403', (_, response) => response.writeHead(403).end()],
  ['its checksum is wrong', (_, response) => response.end('<html>Sign in to the Wi-Fi</html>')],
  ['the hub sent more', (_, response) => response.end(Buffer.concat([BYTES, BYTES]))],
  ['UND_ERR_SOCKET', (_, response) => response.write(BYTES.subarray(0, 999), () => response.destroy())],
])('a failed download says why (%s) and leaves nothing behind', async (cause, respond) => {
  await mockHub(respond);
  const { get, folder } = source();
  await expect(get()).rejects.toThrow(new RegExp(`${cause}.*HF_ENDPOINT`));
  expect(readdirSync(folder)).toEqual([]);
});

test('downloads that race all get the whole file, and clear away only abandoned drafts', async () => {
  await mockHub(serve);
  const { get, folder } = source();
  for (const name of ['old.partial', 'live.partial']) writeFileSync(join(folder, name), '');
  utimesSync(join(folder, 'old.partial'), 0, 0);
  for (const file of await Promise.all([get(), get(), get()])) expect(readFileSync(file).equals(BYTES)).toBe(true);
  expect(readdirSync(folder)).toEqual(['live.partial', 'w.bin']);
});

test("a wrong file in the user's own folder is reported and left alone", async () => {
  const requests = await mockHub(serve);
  const { get, folder } = source();
  writeFileSync(join(folder, 'w.bin'), 'fine-tuned');
  await expect(get()).rejects.toThrow('is not the published file');
  expect(readFileSync(join(folder, 'w.bin'), 'utf8')).toBe('fine-tuned');
  expect(requests).toEqual([]);
});

test('damaged weights never reach a reader', () => {
  const { get, folder } = source();
  return expectReadOrRefused(
    damaged(BYTES),
    async (bytes) => {
      writeFileSync(join(folder, 'w.bin'), bytes);
      expect(readFileSync(await get()).equals(BYTES)).toBe(true);
    },
    20,
    [WeightsUnavailable],
  );
});

test('a model folder that cannot be written is named as the cause, and not the connection', async () => {
  await mockHub(serve);
  const modelFolder = join(scratch(), 'a file');
  writeFileSync(modelFolder, '');
  await expect(weightFile({ checkpoint, modelFolder }, 'w.bin', () => {})).rejects.toThrow(/could not be saved.*3 MB/);
});

test.runIf(process.platform === 'linux')('a damaged file in the per-user cache is downloaded again', async () => {
  await mockHub(serve);
  const cache = scratch();
  vi.stubEnv('XDG_CACHE_HOME', cache);
  expect(checkpointFolder({ checkpoint })).toBe(join(cache, 'retac/models/maker/model'));
  writeFileSync(join(source(join(cache, 'retac/models')).folder, 'w.bin'), 'damaged');
  expect(readFileSync(await weightFile({ checkpoint }, 'w.bin', () => {})).equals(BYTES)).toBe(true);
});

function detect(settings) {
  const frames = [{ id: 1, width: 8, height: 8, digest: '0'.repeat(64) }];
  const context = { frames, settings, store: new Store(scratch()), worker: startWorker(), modelFolder: scratch() };
  return objectDetection.run({ objects: ['chair', 'stool'] }, { ...context, report() {} });
}

test('with the hub down, detection goes on with every name unsearched', async () => {
  await mockHub((_, response) => response.writeHead(503).end());
  const { record, setback } = await detect({ detector: 'auto' });
  expect(record.first_frames).toStrictEqual({});
  expect(record.unsearched).toEqual([
    { object: 'chair', reason: expect.stringMatching(/detr-resnet-50.*503.*HF_ENDPOINT/) },
    { object: 'stool', reason: expect.stringMatching(/owlv2.*503.*HF_ENDPOINT/) },
  ]);
  expect(setback).toContain('503');
});

test('a device that this system lacks is refused before any download', async () => {
  const requests = await mockHub(serve);
  const device = process.platform === 'win32' ? 'coreml' : 'dml';
  await expect(detect({ detector: 'auto', device })).rejects.toMatchObject({
    kind: 'input',
    message: expect.stringMatching(`${device} is not available.*Choose auto or cpu`),
  });
  expect(requests).toEqual([]);
});
