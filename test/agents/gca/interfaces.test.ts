// The debugger and the command line, which were not written for GCA.
import { expect, onTestFinished, test } from 'vitest';
import { debugging } from '../../debug/rig';
import { choices, retac } from '../../support/cli';
import { scratch } from '../../support/environment';
import { scriptedEndpoint } from '../../support/scripted-endpoint';
import { QUESTIONS, ROOM, scriptedGca, trueDetector } from '../../support/scripted-gca';
import { toolServer } from '../../support/tool-server';

test('the debugger holds each call, breaks on an operation of its own, and sets the constraint', async () => {
  const play = scriptedGca();
  const steps = [
    { id: 'g', operation: 'reconstruct_geometry', arguments: {} },
    { id: 'c', operation: 'code', arguments: { goal: 'The side of camera 1.', inputs: ['g'] } },
  ];
  const replies = {
    analyst: play,
    solver: (call) => (call.prompt.includes('- c, code') ? play(call) : { steps }),
    coder: () => ({ code: 'return { quadrant: sideOf(cameraPose(inputs.g.camera_extrinsics[0]).origin) }' }),
  };
  const { launch, go, walk, breakOn, set, values, output, endpoint } = await debugging({ replies });
  const { question, choices } = QUESTIONS.camera;
  expect((await launch({ question, choices, media: ROOM, agent: 'gca' })).at).toBe('constraint@0');
  for (const [at, made] of [
    ['solver/1@0', ['analyst']],
    ['record/g@0', ['solver']],
    ['frame@0', []],
    ['inputs/c@0', []],
    ['code/c@0', []],
    ['result/c@0', ['coder']],
  ])
    expect([(await go('next')).at, endpoint.takeRoles()]).toEqual([at, made]);

  expect(await walk('reverseContinue')).toEqual(['constraint@0']);
  await set(['Node', 'reference_frame'], 'axis', '"-z"');
  await breakOn('code');
  expect(await walk('continue', 'continue', 'stepIn')).toEqual(['code/c@0', 'result/c@0', 'result/c@0']);
  expect(await values('Node', 'result')).toEqual({ quadrant: '"front-left"' });
  expect(await walk('continue')).toEqual(['ended']);
  expect(output.at(-1)).toMatch(/A front-left, ANSWERED/);
});

test('the constraint, a choice and the code can each be edited from the command line', async () => {
  const [endpoint, server] = [await scriptedEndpoint(scriptedGca()), await toolServer(trueDetector)];
  onTestFinished(() => [endpoint, server].forEach((one) => one.close()));
  const folder = scratch();
  const command = (...args) => retac(folder, [...args, '--tools', server.url], { OPENAI_BASE_URL: endpoint.url });
  const edit = async (node, setting) => (await command('edit', 'r.retac', node, '--set', setting, '--json')).json();
  const asked = ['--question', QUESTIONS.chosen.question, ...choices(...QUESTIONS.chosen.choices)];

  const first = await command('run', ROOM, ...asked, '--agent', 'gca', '--model', 'scripted', '--out', 'r.retac');
  expect(first.stdout).toMatch(/B front-right/);
  expect(await edit('constraint', 'reference_frame.axis="-z"')).toMatchObject({ answer: 'C', calls: { new: 4 } });
  expect((await edit('choice/frame.object.boxes.1', 'index=14')).ran).toContain('record/frame.object.points');
  const code = JSON.stringify('return { quadrant: "back-right" }');
  expect(await edit('code/s4', `code=${code}`)).toMatchObject({ answer: 'D', calls: { new: 1 } });
});
