import { expect, test } from 'vitest';
import { desk, scriptWith, takeCalls } from '../support/desk';

const box = (frame_id, score, object = 'stool') => ({ frame_id, object, box: [500, 250, 1000, 0], score });

test('with the model as detector, its boxes are a call of their own, which counts', async () => {
  const replies = [{ detections: [box(2, 1, 'chair')] }, { detections: [box(9, 0.8), box(4, 0.9), box(2, 0.1)] }];
  const { ask, edit, host, endpoint } = await desk({
    script: scriptWith({ detector: (_, earlier) => replies[earlier] }),
  });
  host.tools = undefined;
  const run = await ask({ detector: 'model' });
  expect(run).toMatchObject({ status: 'VERIFIED', answer: 'C', view: { cost: { total: { calls: 12 } } } });
  expect(run.node('record/s1')).toMatchObject({
    reads: ['step/s1@0', 'detector/s1@0'],
    value: {
      first_frames: { stool: 4 },
      detections: [{ frame_id: 4, box: [320, 0, 640, 120], detector: 'model' }, { frame_id: 9 }],
    },
  });
  takeCalls(endpoint);
  await edit('evidence/e1', { value: 1 });
  expect(takeCalls(endpoint)).not.toContain('detector');
});

test('the rules cannot be the detector', async () => {
  const { ask } = await desk();
  await expect(ask({ model: 'rules', detector: 'model' })).rejects.toThrow(/cannot draw boxes/);
});
