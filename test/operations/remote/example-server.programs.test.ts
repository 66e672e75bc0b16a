import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DETR } from '../../../src/operations/detection/checkpoints';
import { weightFile } from '../../../src/worker/perception/weights';
import { choices, retac } from '../../support/cli';
import { ROOT, SAMPLE_VIDEO, scratch, testData } from '../../support/environment';
import { serve } from '../../support/program';
import { randomOwlv2 } from '../../worker/perception/owlv2-checkpoint';
import { PYTHON, python } from '../../worker/perception/support';

const SERVER = join(ROOT, 'docs/examples/detector_server.py');

test('a run takes its detections from DETR in PyTorch; an edit needs no server, and a new version reruns the steps', async (context) => {
  const folder = scratch();
  const video = testData(context, 'vsi-scenes/scannet/scene0488_00.mp4');
  const model = join(folder, 'detr');
  // The published checkpoint needs timm to load, so its weights are saved again for transformers' own ResNet.
  const labels = Array.from(
    { length: 91 },
    (_, id) => ({ 78: 'microwave', 79: 'oven', 81: 'sink' })[id] ?? `class ${id}`,
  );
  const weights = await weightFile({ checkpoint: DETR }, 'model.safetensors', () => {});
  await python('detr_torch.py', ['save', weights, model, JSON.stringify(labels)]);
  const start = (threshold) =>
    serve(PYTHON, (port) => [SERVER, '--model', model, '--threshold', threshold, '--port', port]);
  const command = async (server, ...args) =>
    (await retac(folder, [...args, '--tools', `${server.origin}/mcp`, '--json'])).json();

  const first = await start('0.9');
  const asking = [
    '--question',
    'Which appears first?',
    ...choices('microwave', 'oven', 'sink'),
    '--frames',
    '8',
    '--out',
    'a.retac',
  ];
  expect(await command(first, 'run', video, ...asking)).toMatchObject({ status: 'VERIFIED', answer: 'C' });
  const { value, calls } = (await retac(folder, ['show', 'a.retac', '--node', 'record/s3', '--json'])).json();
  expect([value.first_frames, calls[0].request.version.server]).toEqual([{ sink: 1 }, 'transformers-detector']);

  first.child.kill('SIGKILL');
  const edited = await command(first, 'edit', 'a.retac', 'evidence/s3.1', '--set', 'value=2');
  expect(edited).toMatchObject({
    status: 'VERIFIED',
    reused: expect.arrayContaining(['record/s1', 'record/s2', 'record/s3']),
  });

  const rerun = await command(await start('0.85'), 'rerun', 'a.retac');
  expect(rerun).toMatchObject({
    status: 'VERIFIED',
    ran: expect.arrayContaining(['record/s1', 'record/s2', 'record/s3']),
  });
});

test('started as a command, it serves an open-vocabulary model', async () => {
  const folder = scratch();
  await randomOwlv2(folder, 'small');
  const processor = {
    processor_class: 'Owlv2Processor',
    image_processor_type: 'Owlv2ImageProcessor',
    size: { height: 192, width: 192 },
  };
  writeFileSync(join(folder, 'random/small/preprocessor_config.json'), JSON.stringify(processor));
  writeFileSync(
    join(folder, 'random/small/tokenizer_config.json'),
    JSON.stringify({ pad_token: '!', model_max_length: 16 }),
  );
  const tools = `"${PYTHON}" "${SERVER}" --model "${join(folder, 'random/small')}"`;
  const args = JSON.stringify({ objects: ['Floor lamp'], frame_ids: [2], box_threshold: 0 });
  const { stderr, json } = await retac(folder, [
    'op',
    'object_detection',
    SAMPLE_VIDEO,
    '--frames',
    '2',
    '--args',
    args,
    '--tools',
    tools,
  ]);
  expect(json(), stderr).toMatchObject({ frame_ids: [2], first_frames: { 'Floor lamp': 2 }, unsearched: [] });
});
