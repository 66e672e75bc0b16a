// Records the runs that ship with the sample, or those named: `npm run build && npx tsx test/sample/record-runs.ts [NAME...]`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { choices, retac } from '../support/cli';
import { misreading } from '../support/misreading';
import { SAMPLE_VIDEO } from '../support/paths';
import { scriptedEndpoint } from '../support/scripted-endpoint';

const folder = mkdtempSync(join(tmpdir(), 'retac-sample-'));

const wanted = process.argv.slice(2);

async function record(name, flags, { media = SAMPLE_VIDEO, question = 'Which appears first?' } = {}) {
  if (wanted.length > 0 && !wanted.includes(name)) return;
  const out = join(SAMPLE_VIDEO, '..', name);
  rmSync(out, { force: true });
  const { status, stdout, stderr } = await retac(folder, [
    'run',
    media,
    '--question',
    question,
    '--out',
    out,
    ...flags,
  ]);
  if (status !== 0) throw new Error(stderr);
  console.log(stdout);
}

await record('rules.retac', choices('refrigerator', 'potted plant', 'tv'));

await record('distance.retac', [], {
  media: join(SAMPLE_VIDEO, '../room'),
  question: 'How far is the couch from the tv, in meters?',
});

// The frames that the script "sees" are the true ones, from test/fixtures/room-truth.json.
const endpoint = await scriptedEndpoint(
  misreading({ seen: { clock: 7, refrigerator: 20 }, sought: 'potted plant', misread: 10 }),
);
await record('scripted.retac', [
  ...choices('clock', 'refrigerator', 'potted plant'),
  '--model',
  'scripted',
  '--base-url',
  endpoint.url,
]);
endpoint.close();
rmSync(folder, { recursive: true });
