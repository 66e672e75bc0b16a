// Whole `retac eval` commands against an endpoint that reads every byte and answers at once, and Inspect AI beside them.
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { retac } from '../support/cli';
import { loopbackServer } from '../support/loopback';
import { sighting } from '../support/misreading';
import { redisServer } from '../support/redis';
import { completion } from '../support/scripted-endpoint';
import { peakOf } from './memory';
import { inspectAi, VERSION } from './peers/inspect';

/** As in VSI-Bench: 5,130 questions on 288 scenes. */
const QUESTIONS_A_SCENE = 18;
const AT_ONCE = '16';
const SLOW_MS = 500;

// It fits the baselines' reply and ReTAC's first, which then returns DIRECT.
const content = JSON.stringify({
  reasoning: '',
  requirements: [{ id: 'r1', description: 'When the table first appears', status: 'SUPPORTED', reason: 'In view.' }],
  evidence: [{ id: 'e1', ...sighting('r1', 'table', 1) }],
  candidate_answer: 'A',
});
const usage = { prompt_tokens: 10_000, completion_tokens: 100, total_tokens: 10_100 };
const REPLY = JSON.stringify(
  completion({ content }, { id: '1', object: 'chat.completion', created: 0, model: 'scripted', usage }),
);

async function drainingEndpoint() {
  const seen = { calls: 0, bytes: 0 };
  const server = await loopbackServer((request, response) => {
    const answer = () => response.writeHead(200, { 'content-type': 'application/json' }).end(REPLY);
    request.on('data', ({ length }) => (seen.bytes += length));
    request.on('end', () => (seen.calls++, request.url.startsWith('/slow') ? setTimeout(answer, SLOW_MS) : answer()));
  });
  return { ...server, seen };
}

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce((total, name) => total + statSync(join(folder, name)).size, 0);

export default async function bench() {
  if (!process.env.RETAC_TEST_DATA) throw new Error('Set RETAC_TEST_DATA: this takes its frames from there.');
  const frames = resolve(process.env.RETAC_TEST_DATA, 'vsi-scenes/scannet/scene0488_00');
  const inspect = await inspectAi();
  const folder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  const { origin, seen, close } = await drainingEndpoint();
  // Each link counts as a scene of its own, whose frames are read, checked and encoded anew.
  for (let scene = 0; scene < 288; scene++) symlinkSync(frames, join(folder, `scene-${scene}`));
  function table(size) {
    const rows = Array.from({ length: size }, (_, id) => {
      const media = join(folder, `scene-${Math.floor(id / QUESTIONS_A_SCENE)}`);
      return JSON.stringify({ id, media, question: `Which is first (${id})?`, choices: 'table | lamp', answer: 'A' });
    });
    writeFileSync(join(folder, `${size}.jsonl`), rows.join('\n'));
    return join(folder, `${size}.jsonl`);
  }
  let outs = 0;
  const evaluating = (data, agent, ...more) =>
    retac(folder, [
      'eval',
      'table',
      '--data',
      data,
      '--out',
      `out-${++outs}`,
      '--agent',
      agent,
      '--model',
      'scripted',
      ...more,
    ]);
  const ours = (agent) => (data) => evaluating(data, agent, '--base-url', origin, '--concurrency', AT_ONCE);
  const forget = () => rmSync(join(folder, '.retac'), { recursive: true, force: true });

  async function measure(size, start) {
    const data = table(size);
    Object.assign(seen, { calls: 0, bytes: 0 });
    const started = performance.now();
    const running = start(data);
    const peak = await peakOf(running);
    const rate = (1000 * size) / (performance.now() - started);
    const { status, stderr } = await running;
    if (status !== 0 || seen.calls !== size)
      throw new Error(`${seen.calls} calls for ${size} questions. ${stderr ?? ''}`);
    return { rate, peak, sent: seen.bytes / size };
  }
  let peer;
  async function row(name, size, start, written = () => `out-${outs}`) {
    const { rate, peak, sent } = await measure(size, start);
    peer ??= rate;
    const megabytes = [peak, bytesIn(join(folder, written()))].map((bytes) => (bytes / 1e6).toFixed(0));
    console.log(
      `| ${[name, size, rate.toFixed(0), (rate / peer).toFixed(1), (sent / 1e6).toFixed(2), ...megabytes].join(' | ')} |`,
    );
  }

  const redis = await redisServer();
  const workers = [];
  try {
    console.log(`32 frames a question, ${AT_ONCE} at a time. Memory is the sum of all processes' peaks.\n`);
    console.log('| Client | Questions | A second | Times Inspect | MB a request | Peak MB | MB written |');
    console.log('| --- | --- | --- | --- | --- | --- | --- |');
    await row(
      `Inspect AI ${VERSION}, keeping no frame`,
      1000,
      (data) => inspect(folder, data, origin, AT_ONCE),
      () => 'logs',
    );
    await row('`direct`, new scenes', 1000, ours('direct'));
    await row('`direct`, scenes seen before', 1000, ours('direct'));
    await row('`retac` returning DIRECT, scenes seen before', 1000, ours('retac'));
    for (const size of [500, 5130]) {
      forget();
      await row('`direct`, new scenes', size, ours('direct'));
    }

    console.log(`\n\`direct\` through the queue, with replies after ${SLOW_MS} ms and 8 at a time in each worker.\n`);
    console.log('| Workers | Questions a second | Times one |\n| --- | --- | --- |');
    let alone;
    while (workers.length < 2) {
      workers.push(retac(folder, ['worker', '--queue', redis.url, '--base-url', `${origin}/slow`]));
      await once(workers.at(-1).child.stderr, 'data');
      const { rate } = await measure(480, (data) => evaluating(data, 'direct', '--queue', redis.url));
      console.log(`| ${workers.length} | ${rate.toFixed(1)} | ${(rate / (alone ??= rate)).toFixed(2)} |`);
    }
  } finally {
    for (const { child } of workers) child.kill();
    await Promise.all(workers);
    await redis.kill();
    close();
    rmSync(folder, { recursive: true });
  }
}
