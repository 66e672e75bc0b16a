import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { retac } from '../support/cli';
import { ROOT, scratch } from '../support/environment';
import { loopbackServer } from '../support/loopback';
import { Raw, scriptedEndpoint } from '../support/scripted-endpoint';

async function endpointThat(reply) {
  const endpoint = await scriptedEndpoint(() => reply);
  onTestFinished(endpoint.close);
  return endpoint;
}

describe('gc', () => {
  const images = join(ROOT, 'media/sample/room/images');

  test('keeps the frames of every run, wherever and however it was saved, and frees the rest', async () => {
    const [folder, elsewhere] = [scratch(), scratch()];
    const { url } = await endpointThat({ reasoning: '', candidate_answer: '1' });
    const outs = [
      'gone.retac',
      'cache/here.retac',
      'damaged.retac',
      'odd.json',
      join(elsewhere, 'far.retac'),
      'moved.retac',
    ];
    for (const [index, out] of outs.entries()) {
      const image = join(images, readdirSync(images)[index]);
      const flags = ['--agent', 'direct', '--model', 'scripted', '--base-url', url, '--out', out];
      expect(await retac(folder, ['run', image, '--question', 'How many?', ...flags])).toMatchObject({ status: 0 });
    }
    const blobs = () => readdirSync(join(folder, '.retac/blobs')).length;
    const gc = async (...args) => (await retac(folder, ['gc', '--json', ...args])).json();
    expect([await gc(), blobs()]).toMatchObject([{ keptBlobs: 6, runs: 6 }, 6]);

    rmSync(join(folder, 'gone.retac'));
    appendFileSync(join(folder, 'damaged.retac'), 'not JSON\n{}\n');
    mkdirSync(join(elsewhere, 'archive'));
    renameSync(join(folder, 'moved.retac'), join(elsewhere, 'archive/moved.retac'));
    expect([await gc('--dry-run'), blobs()]).toMatchObject([{ keptBlobs: 4 }, 6]);
    expect([await gc(join(elsewhere, 'archive')), blobs()]).toMatchObject([{ files: 2, runs: 5, keptBlobs: 5 }, 5]);
  });

  test('frees what a killed process left half written, but not what is being written', async () => {
    const blobs = join(scratch(), '.retac/blobs');
    mkdirSync(blobs, { recursive: true });
    for (const name of ['old.partial', 'live.partial']) writeFileSync(join(blobs, name), 'half');
    utimesSync(join(blobs, 'old.partial'), 0, 0);
    await retac(join(blobs, '../..'), ['gc']);
    expect(readdirSync(blobs)).toEqual(['live.partial']);
  });

  test('frees nothing if a place that was named cannot be read', async () => {
    const folder = scratch();
    expect(await retac(folder, ['gc'])).toMatchObject({ status: 2, stderr: expect.stringMatching(/no \.retac/) });
    mkdirSync(join(folder, '.retac/blobs'), { recursive: true });
    writeFileSync(join(folder, '.retac/blobs', `${'a'.repeat(64)}.jpg`), '');
    expect(await retac(folder, ['gc', 'typo'])).toMatchObject({ status: 2, stderr: expect.stringMatching(/typo/) });
    expect(readdirSync(join(folder, '.retac/blobs'))).toHaveLength(1);
  });
});

describe('doctor', () => {
  /** With a hub that has only DETR, and no weights downloaded. */
  async function doctor(args, env = {}) {
    const requests = [];
    const hub = await loopbackServer(({ method, url }, response) => {
      requests.push(method);
      response.writeHead(url.includes('detr') ? 200 : 403).end();
    });
    onTestFinished(hub.close);
    const folder = scratch();
    const ended = await retac(folder, ['doctor', '--json', '--weights', folder, ...args], {
      HF_ENDPOINT: hub.origin,
      NO_PROXY: '*',
      no_proxy: '*',
      ...env,
    });
    const about = (name) => ended.json().findings.find((finding) => finding.name.startsWith(name));
    return { status: ended.status, about, requests };
  }

  test('what is optional and absent is no fault, and nothing is downloaded', async () => {
    const { status, about, requests } = await doctor([], { RETAC_COLMAP: 'no-such-program' });
    expect(status).toBe(0);
    expect(about('Video').detail).toMatch(/^FFmpeg \S+, libvips \d/);
    expect(about('DETR')).toMatchObject({ state: 'ok', detail: expect.stringMatching(/^167 MB will be downloaded/) });
    expect(about('OWLv2')).toMatchObject({ state: 'optional', detail: expect.stringMatching(/403/) });
    expect(about('COLMAP')).toMatchObject({ state: 'optional', detail: expect.stringMatching(/not installed/) });
    expect(new Set(requests)).toEqual(new Set(['HEAD']));
  });

  test.each([
    [{ left_half: 'yellow', right_half: 'green' }, 0, /takes images and follows a schema/],
    [{ left_half: 'red', right_half: 'blue' }, 1, /does not seem to see/],
    [new Raw({ error: { message: 'Bad key' } }, 401), 1, /key/],
  ])('a named model is shown a picture: %j', async (reply, status, detail) => {
    const { url } = await endpointThat(reply);
    const checked = await doctor(['--model', 'scripted', '--base-url', url]);
    expect([checked.status, checked.about('Model scripted').detail]).toEqual([status, expect.stringMatching(detail)]);
  });

  test('an endpoint alone is only asked for its models', async () => {
    const { url, calls } = await endpointThat({});
    const { about } = await doctor([], { OPENAI_BASE_URL: url });
    expect([about('Endpoint').detail, calls]).toEqual([expect.stringMatching(/lists 1 model/), []]);
  });
});
