// What goes wrong around the command: nothing is lost, and the message names the cause.
import { copyFileSync, existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { digestOfBytes } from '../../src/graph/digest';
import { retac } from '../support/cli';
import { ROOT, SAMPLE_VIDEO, scratch } from '../support/environment';
import { scriptedEndpoint } from '../support/scripted-endpoint';

const VIDEO = "vidéo #1 & '部屋' %20.mp4";
const RUN = 'прогон 1.retac';
const REPLY = { reasoning: 'I see four.', candidate_answer: '4' };
const DIRECT = ['--agent', 'direct', '--model', 'scripted', '--frames', '2'];
const ASK = ['run', VIDEO, '--question', 'How many?', ...DIRECT, '--out', RUN];
const EVALUATE = ['eval', 'table', '--data', 'أسئلة.csv', ...DIRECT, '--out', '평가 1', '--json'];

const limited = (kilobytes) => ['bash', '-c', `ulimit -f ${kilobytes} && exec "$@"`, 'bash'];

async function setUp(script = () => REPLY) {
  const folder = scratch();
  const at = (name) => join(folder, name);
  const endpoint = await scriptedEndpoint(script);
  onTestFinished(endpoint.close);
  copyFileSync(SAMPLE_VIDEO, at(VIDEO));
  writeFileSync(
    at('أسئلة.csv'),
    `media,question,answer\n${VIDEO},How many?,4\n${VIDEO},${'And now? '.repeat(900)},4\n`,
  );
  /** With `kilobytes`, no file can grow past that. */
  const command = (args, kilobytes = 'unlimited') =>
    retac(folder, args, { OPENAI_BASE_URL: endpoint.url }, process.platform === 'win32' ? [] : limited(kilobytes));
  return { at, endpoint, command };
}
const done = { status: 0 };
const refused = (message) => ({ status: expect.toBeOneOf([1, 2]), stderr: expect.stringMatching(message) });

describe.skipIf(process.platform === 'win32')('a full disk', () => {
  const full = refused(/Cannot write .*: file too large/);

  test('leaves no cut-off frame, run, export or import, and the same command then works', async () => {
    const { at, command } = await setUp();
    expect(await command(ASK, 8)).toMatchObject(full);
    expect(await command(['frames', VIDEO, '--frames', '2', '--out', 'frames'])).toMatchObject(done);
    for (const name of readdirSync(at('.retac/blobs')).filter((name) => name.endsWith('.jpg')))
      expect(`${digestOfBytes(readFileSync(at(`.retac/blobs/${name}`)))}.jpg`).toBe(name);
    expect([await command(ASK, 1), existsSync(at(RUN))]).toMatchObject([full, false]);
    expect(await command(ASK)).toMatchObject(done);

    const exporting = ['export', RUN, '--format', 'bundle', '--out', '束 1.zip', '--force'];
    expect(await command(exporting)).toMatchObject(done);
    expect(await command(exporting, 8)).toMatchObject(full);
    const importing = ['import', '束 1.zip', '--out', 'εδώ 1'];
    expect([await command(importing, 8), readdirSync(at('εδώ 1'))]).toMatchObject([full, []]);
    expect(await command(importing)).toMatchObject(done);
  });

  test('stops an evaluation, which counts no question as wrong for it', async () => {
    const { command, endpoint } = await setUp();
    await command(['frames', VIDEO, '--frames', '2', '--out', 'frames']);
    const stopped = await command(EVALUATE, 8);
    expect([stopped, stopped.json().failed]).toMatchObject([full, 0]);
    expect((await command(EVALUATE)).json()).toMatchObject({ overall: 100, questions: 2, stopped: null });
    expect(endpoint.calls).toHaveLength(2);
  });
});

test('a second writer is turned away, and the first ends as usual', async () => {
  let reply;
  const { command } = await setUp(() => new Promise((resolve) => (reply = resolve)));
  const first = command(ASK);
  await vi.waitFor(() => expect(reply).toBeDefined(), 30_000);
  const busy = refused(`${RUN} is being written by process ${first.child.pid}`);
  expect(await command(['edit', RUN, 'reasoning', '--set', 'candidate_answer="5"'])).toMatchObject(busy);
  reply(REPLY);
  expect(await first).toMatchObject(done);
});

test.skipIf(process.platform === 'win32').for([
  [['show', 'huge'], '1 GB'],
  [['import', 'huge'], '1 GB'],
  [['op', '--plan', 'huge', 'video.mp4'], '10 MB'],
  [['score', 'table', '--predictions', 'huge'], '500 MB'],
])('%j refuses a huge file by its size', async ([args, limit]) => {
  const folder = scratch();
  writeFileSync(join(folder, 'huge'), '');
  // Sparse, so it takes no room.
  truncateSync(join(folder, 'huge'), 2 ** 33);
  expect(await retac(folder, args)).toMatchObject(
    refused(`over the limit of ${limit}. Check that it is the right file`),
  );
});

test('a run of the first release can still be edited, and keeps the calls before the edit', async () => {
  const folder = scratch();
  copyFileSync(join(ROOT, 'test/fixtures/format-1.retac'), join(folder, RUN));
  const edited = await retac(folder, ['edit', RUN, 'evidence/e1', '--set', 'value=30', '--dry-run', '--json']);
  expect(edited.json()).toMatchObject({ willRun: ['plan'], calls: { kept: 1 }, staleEdits: [] });
});
