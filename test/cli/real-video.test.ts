// The real detector, whose weights are downloaded on first need.
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { choices, retac } from '../support/cli';
import { SAMPLE_VIDEO, scratch, testData } from '../support/environment';
import { mockHub } from '../worker/perception/support';

const SLOW = 600_000;
const firstFrame = async (folder, file, node) =>
  (await retac(folder, ['show', file, '--node', node, '--json'])).json().value.value;

test(
  'with no key, the rules say what appears first in a real kitchen',
  async (context) => {
    const folder = scratch();
    const video = testData(context, 'vsi-scenes/scannet/scene0488_00.mp4');
    const run = (
      await retac(folder, [
        'run',
        video,
        '--question',
        'Which of a microwave, an oven and a sink appears first?',
        '--json',
      ])
    ).json();
    expect(run).toMatchObject({ status: 'VERIFIED', answer: 'sink', madeBy: 'rule-based' });
    expect(await Promise.all([1, 2, 3].map((step) => firstFrame(folder, run.file, `evidence/s${step}.1`)))).toEqual([
      8, 7, 1,
    ]);
  },
  SLOW,
);

test(
  'a failed download names the remedy and is no result: a rerun tries again',
  async () => {
    const folder = scratch();
    const asking = [
      'run',
      SAMPLE_VIDEO,
      '--question',
      'Which appears first?',
      ...choices('tv', 'couch'),
      '--frames',
      '4',
      '--out',
      'a.retac',
    ];
    await mockHub((_, response) => response.writeHead(404).end());
    const failed = await retac(folder, [...asking, '--json'], { RETAC_WEIGHTS: join(folder, 'none') });
    vi.unstubAllEnvs();
    expect([failed.status, failed.json().answer, failed.stderr]).toEqual([
      1,
      null,
      expect.stringMatching(/404.*model.safetensors|model.safetensors.*404/),
    ]);
    expect((await retac(folder, ['rerun', 'a.retac', '--json'])).json()).toMatchObject({
      status: 'VERIFIED',
      answer: 'B',
    });
  },
  SLOW,
);
