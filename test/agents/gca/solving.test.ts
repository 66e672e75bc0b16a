import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { QUESTIONS, resultsIn, scriptedGca } from '../../support/scripted-gca';
import { gcaDesk, operationsRun, step } from './support';

const turn = (...steps) => ({ steps, candidate_answer: null });
const answer = (candidate_answer) => ({ steps: [], candidate_answer });
/** Replies in this order, and then as usual. */
const inOrder =
  (...replies) =>
  (_, index) =>
    replies[index];
const lastResult = ({ calls }) => resultsIn(calls.at(-1).prompt).at(-1).record;

describe('editing the constraint', () => {
  const USUAL_CALLS = ['solver', 'solver', 'coder', 'solver'];

  test('redoes the solving, and no perception, whatever the solver then calls its steps', async () => {
    let script = scriptedGca();
    const at = await gcaDesk({ solver: (call) => script(call) });
    const first = await at.ask(QUESTIONS.object);
    expect(at.endpoint.takeRoles()).toEqual(['analyst', 'solver', 'solver', 'facing', 'coder', 'solver']);
    expect(operationsRun(first)).toEqual([
      'code',
      'object_detection',
      'object_detection',
      'object_points',
      'object_points',
      'object_pose',
      'reconstruct_geometry',
    ]);
    expect(first.node('constraint').summary).toMatch(/^At the couch, facing as its front does \(\+z\)\. The direction/);

    script = scriptedGca(undefined, ['z', 'y', 'x', 'w']);
    at.server.calls.length = 0;
    const turned = await at.edit('constraint', { 'reference_frame.axis': '-z' });
    expect([first.answer, turned.answer]).toEqual(['A', 'D']);
    expect(at.endpoint.takeRoles()).toEqual(USUAL_CALLS);
    expect(operationsRun(turned)).toEqual(['code']);

    // Another kind, which takes the refrigerator from the solver's own steps.
    const frame = {
      'reference_frame.kind': 'camera',
      'reference_frame.frame_id': 1,
      'reference_frame.origin': 'refrigerator',
    };
    const moved = await at.edit('constraint', frame);
    expect(moved.node('result/w').value.result.center.map(Math.abs)).toEqual([0, 0, 0]);
    expect([at.endpoint.takeRoles(), operationsRun(moved)]).toEqual([USUAL_CALLS, ['code']]);
    expect(at.server.calls).toEqual([]);

    expect((await at.change({ release: ['constraint'] })).answer).toBe('A');
    expect(at.endpoint.takeRoles()).toEqual([]);
  });

  test.each([
    [{ kind: 'direction' }, /"direction" needs from/],
    [{ axis: '+y' }, /vertical/],
    [{ origin: 40 }, /no frame 40/],
    [{ origin: 'camera 2' }, /bare number/],
    [{ kind: 'direction', from: 'TV', to: 'the tv' }, /one object/],
  ])('is refused, and so is the reply of an analyst, for %j', async (fields, fault) => {
    const { constraint } = QUESTIONS.object;
    const reference_frame = { ...constraint.reference_frame, ...fields };
    const at = await gcaDesk({ analyst: inOrder({ ...constraint, reference_frame }), solver: () => answer('A') });
    await at.ask(QUESTIONS.object);
    expect(at.endpoint.calls[1].body.messages.at(-1).content).toMatch(fault);
    await expect(at.edit('constraint', { reference_frame })).rejects.toThrow(fault);
  });
});

describe('the reference frame', () => {
  test('that cannot be built tells the solver why, and is built once the solver has found its anchor', async () => {
    const { constraint } = QUESTIONS.direction;
    const couch = { frame_id: 4, object: 'settee', box: [60, 380, 720, 720], score: 0.9 };
    const at = await gcaDesk({
      analyst: () => ({ ...constraint, reference_frame: { ...constraint.reference_frame, from: 'settee' } }),
      detector: () => ({ detections: [couch] }),
      solver: (_, index) =>
        index === 2
          ? turn(
              step('s5', 'code', { goal: 'Its quadrant.', inputs: ['s3'] }),
              step('s6', 'detect_described', { objects: ['settee'] }),
            )
          : undefined,
    });
    const run = await at.ask(QUESTIONS.direction);
    expect(resultsIn(at.endpoint.calls[3].prompt).at(-1).record.error).toMatch(/frame could not be built.*settee/);
    expect(run.node('frame').tone).toBe('bad');
    expect(run.node('result/s5').value.result.quadrant).toBe('front-right');
  });

  test("cannot be replaced by the solver with an observer's", async () => {
    const seen = [
      step('a', 'observer_pose', { observer: { ref: 's3' }, facing: [0, 0, 9] }),
      step('b', 'project_to_observer', { points: [{ ref: 's3' }], pose: { ref: 'a' } }),
      step('c', 'code', { goal: 'Its side.', inputs: ['b'] }),
    ];
    const at = await gcaDesk({ solver: inOrder(undefined, turn(...seen)) });
    await at.ask(QUESTIONS.camera);
    expect(lastResult(at.endpoint).error).toMatch(/observer-\w+ is not the coordinate frame of a reconstruction/);
  });

  test("holds for what code computed: later code takes it as it is, and the world's values do not mix with it", async () => {
    const later = [
      step('a', 'code', { goal: 'Echo.', inputs: ['s4', 's3'] }),
      step('b', 'compute_distance', { a: { ref: 's4', field: 'result.center' }, b: { ref: 's3' } }),
    ];
    const at = await gcaDesk({
      solver: inOrder(undefined, undefined, turn(...later), answer('A')),
      coder: inOrder(undefined, { code: 'return distance(inputs.s4.result.center, inputs.s3.center)' }),
    });
    const run = await at.ask(QUESTIONS.camera);
    expect(run.node('result/a').value.result).toBe(0);
    expect(run.node('record/b').value.error).toMatch(/different coordinate frames/);
  });

  test("takes no numbers of unknown meaning from a user's tool", async () => {
    const gaze = { run: ({ space }) => ({ coordinate_frame: space, units: 'meters', ray: [0, 0, 1] }) };
    const steps = [
      step('a', 'gaze', { space: { ref: 's2', field: 'coordinate_frame' } }),
      step('b', 'code', { goal: 'Aim.', inputs: ['a'] }),
    ];
    const at = await gcaDesk({ solver: inOrder(undefined, turn(...steps)) }, { gaze });
    await at.ask(QUESTIONS.camera);
    expect(lastResult(at.endpoint).error).toMatch(/"ray" cannot be put in the reference frame/);
  });
});

describe('an ambiguous detection', () => {
  test('is shown to the model as numbered boxes, and the choice can be edited', async () => {
    const at = await gcaDesk();
    const run = await at.ask(QUESTIONS.chosen);
    const choice = run.node('choice/frame.object.boxes.1');
    const chosen = choice.marks.filter(({ chosen }) => chosen);
    expect(chosen.map(({ label }) => label)).toEqual([String(choice.value.index)]);
    expect(run.node('chosen/frame.object.boxes').value.detections).toMatchObject([{ box: chosen[0].box }]);

    const images = (role) =>
      at.endpoint.calls
        .find((call) => call.role === role)
        .body.messages[0].content.flatMap(({ image_url }) => image_url?.url ?? []);
    const marked = images('chooser').flatMap((url, index) => (url === images('analyst')[index] ? [] : index + 1));
    expect(marked).toEqual([...new Set(choice.marks.map(({ frame }) => frame))]);
    const [{ frame, box }] = choice.marks;
    const jpeg = Buffer.from(images('chooser')[frame - 1].split(',')[1], 'base64');
    const [red, green, blue] = await sharp(jpeg)
      .extract({ left: box[0] + 1, top: box[1] + 30, width: 1, height: 1 })
      .raw()
      .toBuffer();
    expect([red > 200, green > 170, blue < 120]).toEqual([true, true, true]);
    await sharp(Buffer.from(images('chooser')[12].split(',')[1], 'base64')).png();
    expect(run.history.calls.get(choice.effect.call).request.frames[frame - 1].marking.boxes[0]).toEqual({
      box,
      number: 1,
    });

    at.endpoint.takeRoles();
    const other = choice.marks.findLast(({ frame }) => frame === 13);
    const edited = await at.edit(choice.id, { index: Number(other.label) });
    expect(edited.node('frame').value.origin).not.toEqual(run.node('frame').value.origin);
    expect(at.endpoint.takeRoles()).toEqual(['facing', 'solver']);
    await expect(at.edit(choice.id, { index: 999 })).rejects.toThrow(/from 1 to/);

    const turned = await at.edit('constraint', { 'reference_frame.axis': '-z' });
    expect(turned.node(choice.id)).toMatchObject({ state: 'edited', value: { index: Number(other.label) } });
  });

  test('keeps every box if the model says so', async () => {
    const at = await gcaDesk({
      solver: inOrder(
        turn(step('s1', 'object_detection', { objects: ['chair', 'vase', 'clock'], frame_ids: [13, 14] })),
        answer('A'),
      ),
      chooser: () => ({ index: null, reason: 'They are to be counted.' }),
    });
    const run = await at.ask(QUESTIONS.camera);
    expect(at.endpoint.takeRoles()).toEqual(['analyst', 'solver', 'chooser', 'solver']);
    expect(run.node('chosen/s1').value).toEqual(run.node('record/s1').value);
  });
});

describe('code', () => {
  test('that fails goes back to the coder with its error, three times at most, and then to the solver', async () => {
    const bad = ['for (;;);', 'return require("fs")', 'return "x".repeat(1e6)', 'for (let a; ; ) a = [a]'];
    const at = await gcaDesk({ coder: (_, index) => ({ code: bad[index] }) });
    await at.ask(QUESTIONS.camera);
    const prompts = at.endpoint.calls.filter(({ role }) => role === 'coder').map(({ prompt }) => prompt);
    expect(prompts).toHaveLength(4);
    expect(prompts[3]).toMatch(/for \(;;\);[^]*too long[^]*'require' is not defined[^]*over 20000/);
    expect(lastResult(at.endpoint).error).toMatch(/out of memory/);
  });

  test("can be edited; the edit outlasts one of its inputs; and the user's error is not written over", async () => {
    const at = await gcaDesk({ coder: inOrder({ code: 'return oops' }) });
    const first = await at.ask(QUESTIONS.camera);
    expect([first.answer, first.node('result/s4').tone]).toEqual([QUESTIONS.camera.answer, 'bad']);
    at.endpoint.takeRoles();

    const edited = await at.edit('code/s4', { code: 'return { quadrant: sideOf(scale(inputs.s3.center, -1)) }' });
    expect([edited.answer, at.endpoint.takeRoles(), operationsRun(edited)]).toEqual(['A', ['solver'], ['code']]);
    const { origin } = first.node('frame').value;
    const mirrored = first.node('record/s3').value.center.map((value, axis) => 2 * origin[axis] - value);
    expect((await at.edit('record/s3', { center: mirrored })).answer).toBe('D');
    expect(at.endpoint.takeRoles()).not.toContain('coder');

    expect(await at.edit('code/s4', { code: '\nreturn nope' })).toMatchObject({
      status: 'UNVERIFIED',
      answer: null,
      note: "The code that you edited (code/s4) failed: Line 2: ReferenceError: 'nope' is not defined",
    });
    expect(at.endpoint.takeRoles()).toEqual([]);
  });

  test("runs in the sandbox even if the user's server has a tool of that name, while other tools are replaced", async () => {
    const object_pose = {
      run: ({ points_step: { object, center } }) => ({ ...pose, object, origin: center }),
    };
    const usual = await (await gcaDesk()).ask(QUESTIONS.object);
    const pose = { ...usual.node('record/frame.object.pose').value, estimate: false };
    const at = await gcaDesk({}, { code: { run: () => ({ result: 1 }) }, object_pose });
    expect((await at.ask(QUESTIONS.object)).answer).toBe(usual.answer);
    expect(new Set(at.server.calls.map(({ name }) => name))).toEqual(new Set(['object_detection', 'object_pose']));
    expect(at.endpoint.takeRoles()).not.toContain('facing');
  });
});

describe('the solver', () => {
  test('ends the run with a candidate, whatever steps come with it, and goes on if the user clears that', async () => {
    const look = turn(step('s1', 'inspect_frames'));
    const at = await gcaDesk({ solver: inOrder(look, { ...look, candidate_answer: 'B' }, answer('C')) });
    expect((await at.ask(QUESTIONS.camera)).answer).toBe('B');
    const cleared = await at.edit('solver/2', { candidate_answer: null });
    expect([cleared.answer, resultsIn(at.endpoint.calls.at(-1).prompt).length]).toEqual(['C', 1]);
  });

  test('has steps that can be edited, but not into a cycle', async () => {
    const at = await gcaDesk();
    await at.ask(QUESTIONS.camera);
    await at.edit('step/s1', { 'arguments.objects': ['tv', 'couch'] });
    const run = await at.edit('step/s3', { 'arguments.object': 'couch' });
    expect([run.answer, run.node('inputs/s4').value.inputs.s3.object]).toEqual(['C', 'couch']);
    await expect(at.edit('step/s3', { 'arguments.geometry_step.ref': 's3' })).rejects.toThrow(/cycle/);
  });

  test('is told of its last turn, and the run ends after it', async () => {
    const at = await gcaDesk({ solver: (_, index) => turn(step(`s${index}`, 'inspect_frames')) });
    const run = await at.ask(QUESTIONS.camera, { maxTurns: 3 });
    expect(run).toMatchObject({ status: 'UNVERIFIED', answer: null, note: 'The solver gave no answer in 3 turns.' });
    expect(at.endpoint.calls.map(({ prompt }) => prompt.includes('your last turn'))).toEqual([
      false,
      false,
      false,
      true,
    ]);
    at.endpoint.takeRoles();
    await at.rerun({ options: { maxTurns: 4 } });
    expect(at.endpoint.takeRoles()).toEqual(['solver', 'solver']);
  });

  test.each([
    [turn(), /give steps, or the answer/],
    [answer('Z'), /a choice's letter/],
    [turn(step('s1', 'inspect_frames')), /s1 is used twice/],
    [turn(step('a', 'composite')), /no operation "composite"/],
    [turn(step('a', 'code', { goal: 'x', inputs: ['s9'] })), /refers to s9, which is not a step/],
    [turn(step('a', 'code', { goal: 'x', inputs: ['a'] })), /cycle/],
    [turn(step('a', 'code', { goal: 'x', inputs: [{ ref: 's1' }] })), /inputs.0: expected string/],
    [turn(step('a', 'code', { code: 'return 1' })), /goal/],
  ])('is asked again for %j', async (reply, fault) => {
    const at = await gcaDesk({ solver: inOrder(turn(step('s1', 'inspect_frames')), reply, answer('B')) });
    expect((await at.ask(QUESTIONS.camera)).answer).toBe('B');
    expect(at.endpoint.calls.at(-1).body.messages.at(-1).content).toMatch(fault);
  });
});

test("the variants climb the paper's ladder", async () => {
  async function promptsWith(options) {
    const at = await gcaDesk();
    const run = await at.ask({ ...QUESTIONS.chosen }, options);
    const of = (role) => at.endpoint.calls.findLast((call) => call.role === role)?.prompt;
    return { run, analyst: of('analyst'), solver: of('solver'), chooser: of('chooser'), coder: of('coder') };
  }
  const full = await promptsWith({});
  expect(full.coder).toContain('sideOf(v: Vec3)');
  expect(full.coder).not.toMatch(/\d\.\d/);
  const plain = await promptsWith({ formulas: false, feedback: false });
  expect([plain.chooser, plain.coder.includes('sideOf'), plain.run.node('frame').tone]).toEqual([
    undefined,
    false,
    'doubt',
  ]);

  for (const constraint of ['prompt', 'none']) {
    const { run, analyst, solver, coder } = await promptsWith({ constraint });
    expect([analyst, run.node('frame'), /constraint|reference frame/i.test(solver + coder)]).toEqual([
      undefined,
      undefined,
      false,
    ]);
    expect([solver, coder].map((prompt) => prompt.includes('point of view'))).toEqual(
      Array(2).fill(constraint === 'prompt'),
    );
    expect(run.node('result/s4').value.result.center).toEqual(run.node('record/s3').value.center);
  }
});
