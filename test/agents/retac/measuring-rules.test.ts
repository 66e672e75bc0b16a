import { describe, expect, test } from 'vitest';
import { conclude } from '../../../src/agents/retac/rules/concluding';
import { parseMeasurement } from '../../../src/agents/retac/rules/measurement';
import { vsiBench } from '../../../src/evaluation/benchmarks/vsi-bench';
import { startRun } from '../../../src/runs/start';
import { askedOf } from '../../operations/spatial/annotated-scenes';
import { ROOM, trueDetections } from '../../operations/spatial/support';
import { desk } from '../../support/desk';
import { testData } from '../../support/environment';

const parse = (text, choices = []) => parseMeasurement(askedOf({ text, choices }));

test.each([
  ['How many chairs are there?', 'count', ['chair']],
  ['how many potted plants are in the room', 'count', ['potted plant']],
  ['How many shelves do you see?', 'count', ['shelf']],
  ['How many TVs does this room have?', 'count', ['tv']],
  ['Count the people.', 'count', ['person']],
  ['How tall is the fridge in feet?', 'size', ['fridge']],
  ["What's the length of the chest of drawers (in cm)?", 'size', ['chest of drawers']],
  ['How big is the TV?', 'size', ['tv']],
  ['How big is this room?', 'room', []],
  ['What is the floor area, in square feet?', 'room', []],
  ['How far is the sofa from the tv?', 'distance', ['sofa', 'tv']],
  ['How far is it from the sofa to the tv in metres?', 'distance', ['sofa', 'tv']],
  ['What is the distance between the centres of the sofa and the tv?', 'centres', ['sofa', 'tv']],
  ['Which is closer to the tv: the sofa or the fridge?', 'closest', ['tv', 'sofa', 'fridge']],
  ['Is the sofa or the fridge nearer to the tv?', 'closest', ['tv', 'sofa', 'fridge']],
  ['Which of the sofa, the bed and the sink is farthest from the tv?', 'farthest', ['tv', 'sofa', 'bed', 'sink']],
  ['If I stand at the sofa and face the tv, is the fridge on my left or right?', 'direction', ['sofa', 'tv', 'fridge']],
  ['Standing by the sofa, looking at the tv, where is the fridge?', 'direction', ['sofa', 'tv', 'fridge']],
])('the rules read %j', (question, form, objects) => {
  expect(parse(question)).toMatchObject({ form, objects });
});

test.each([
  ['How many chairs are near the window?'],
  ['How many chairs are red?'],
  ['How many legs does the table have?'],
  ['How many kinds of chair are there?'],
  ['How many objects are there?'],
  ['How many meters?'],
  ['How long is the video?'],
  ['How tall is the room?'],
  ['How tall is the left chair?'],
  ['How tall is the fridge in cubits?'],
  ['How far is the sofa from the camera?'],
  ['How far is the sofa from the sofa?'],
  ['How big is the tv?', ['small', 'large']],
  ['Which chair is closest to the tv?', ['red', 'blue']],
  ['Which is closer to the tv?', ['sofa', 'neither']],
  ['Is the sofa left of the tv?'],
  ['If I stand at the sofa and face the tv, is the fridge on my left?'],
  ['If I stand at the sofa and face the tv, where is the fridge?', ['north', 'south']],
])('the rules refuse %j', (question, choices) => {
  expect(parse(question, choices)).toBeUndefined();
});

test("the rules know each of VSI-Bench's measuring questions for what it is", async (context) => {
  const forms = {
    object_counting: 'count',
    object_size_estimation: 'size centimeters',
    room_size_estimation: 'room meters',
    object_abs_distance: 'distance meters',
    object_rel_distance: 'closest',
    object_rel_direction_easy: 'direction side',
    object_rel_direction_medium: 'direction direction',
    object_rel_direction_hard: 'direction quadrant',
  };
  const misread = (await vsiBench.read(testData(context, 'vsi-bench/test.jsonl'), undefined)).filter((question) => {
    const { form, unit, wording } = parseMeasurement(askedOf(question)) ?? {};
    return [form, unit, wording].filter(Boolean).join(' ') !== (forms[question.task] ?? '');
  });
  expect(misread.map(({ text }) => text)).toEqual([]);
});

test.each([
  ['How tall is the door in cm?', [], [[2.04, 'meters']], '204'],
  ['How tall is the door?', [], [[204, 'cm']], '2.04 m'],
  ['How tall is the door in meters?', [], [[2.04, 'unscaled']], null],
  ['How tall is the door?', [], [[2.04, null]], null],
  ['How tall is the door?', ['5 ft', '7 ft'], [[2.04, 'meters']], 'B'],
  ['How tall is the door?', ['2', '7'], [[2.04, 'meters']], null],
  ['How big is the room in square feet?', [], [[10, 'square meters']], '108'],
  ['How many chairs are there?', ['3', '5'], [[4, null]], null],
  [
    'Which is closer to the tv: the sofa or the bed?',
    [],
    [
      [2, 'unscaled'],
      [1, 'unscaled'],
    ],
    'bed',
  ],
  [
    'Which is closer to the tv: the sofa or the bed?',
    [],
    [
      [2, 'cm'],
      [1, 'meters'],
    ],
    'sofa',
  ],
  [
    'Which is closer to the tv: the sofa or the bed?',
    [],
    [
      [2, 'meters'],
      [1, 'unscaled'],
    ],
    null,
  ],
  [
    'Which is closer to the tv: the sofa or the bed?',
    [],
    [
      [0, 'meters'],
      [0, 'meters'],
    ],
    null,
  ],
  ['Which is closer to the tv: the sofa or the bed?', [], [[0, 'meters']], null],
  ['Standing at the bed facing the tv, where is the sofa?', ['behind me', 'on my left'], [[null], [-150]], 'A'],
])('%j with the choices %j and the values %j gives %j', (question, choices, values, answer) => {
  const evidence = values.map(([value, unit], at) => ({ id: `e${at}`, requirement_id: `r${at + 1}`, value, unit }));
  expect(conclude(parse(question, choices), evidence).candidate_answer).toBe(answer);
});

test('a direction at the border of two answers is given with a doubt', () => {
  const question = parse('Standing at the bed facing the tv, is the sofa on my left or right?');
  const at = (value) => conclude(question, [{ id: 'e', requirement_id: 'r2', value }]);
  expect(at(179)).toMatchObject({ candidate_answer: 'right', conflicts: [expect.stringMatching(/3° of left/)] });
  expect(at(91)).toMatchObject({ candidate_answer: 'right', conflicts: [] });
});

async function onSample(question, { choices = [], options = {}, detector = true } = {}) {
  const opened = await desk({
    tools: detector ? { object_detection: { run: ({ objects }) => trueDetections(objects) } } : {},
  });
  const asking = { media: [ROOM], question, choices, out: opened.file, options: { model: 'rules', ...options } };
  await startRun(opened.host, asking);
  return { ...opened, run: await opened.rerun() };
}

describe('on the sample with its depth', () => {
  test('moving, drawing and deleting a box each change the answer, and nothing is detected again', async () => {
    const { run, edit, server } = await onSample('How tall is the refrigerator in cm?');
    expect([run.status, Math.abs(run.answer - 178) < 5]).toEqual(['VERIFIED', true]);
    const { detections } = run.node('record/s1').value;
    const index = detections.findIndex(({ frame_id }) => frame_id === 24);
    const [x0, y0, x1, y1] = detections[index].box;

    const lowered = await edit('record/s1', { [`detections.${index}.box`]: [x0, (y0 + y1) / 2, x1, y1] });
    expect(Number(lowered.answer)).toBeLessThan(120);
    expect(lowered.node('record/s2').outcome).toBe('reused');
    expect(await edit('record/s1', { detections: [] })).toMatchObject({
      answer: null,
      note: expect.stringMatching(/refrigerator was not detected/),
    });
    const drawn = await edit('record/s1', { 'detections.0': { ...detections[index], detector: 'user' } });
    expect(Math.abs(drawn.answer - 178)).toBeLessThan(5);
    expect((await edit('evidence/s5.1', { value: 2 })).answer).toBe('200');
    expect(server.calls).toHaveLength(1);
  });

  test('a doubt about the cameras reaches what is measured three steps later, and its verdict', async () => {
    const { run, edit } = await onSample('How tall is the refrigerator, in cm?');
    const camera_doubt = 'The scene may be bent.';
    const doubted = await edit('record/s2', { camera_doubt });
    expect(run.status).toBe('VERIFIED');
    expect(doubted.node('record/s5').value).toMatchObject({ camera_doubt });
    expect(doubted).toMatchObject({ status: 'UNVERIFIED', answer: run.answer, note: expect.stringMatching(/bent/) });
    expect((await edit('record/s2', { camera_doubt: '' })).status).toBe('VERIFIED');
  });

  test.each([
    ['How far is the couch from the chair?', {}, null, /"chair" is ambiguous: 4 objects/],
    ['How big is the bookshelf?', {}, '1.81 m', /No frame shows the whole bookshelf/],
    ['How far is the couch from the tv?', { preset: 'paper' }, null, /no scale/],
    ['How big is the room?', { preset: 'paper' }, null, /No step is for r1/],
  ])('%j with %j is not verified, and says why', async (question, options, answer, reason) => {
    const { run } = await onSample(question, { options });
    expect(run).toMatchObject({ status: 'UNVERIFIED', answer, note: expect.stringMatching(reason) });
  });
});
