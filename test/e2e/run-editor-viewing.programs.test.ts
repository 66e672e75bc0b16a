import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { choices, retac } from '../support/cli';
import { misreading } from '../support/misreading';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import {
  branchesOf,
  button,
  editor,
  fill,
  holds,
  labelled,
  moveTvFirst,
  node,
  openSample,
  page,
  press,
  recomputeTo,
  sees,
  shareEditor,
  showsPicture,
  tab,
  webview,
} from './run-editor-steps';

shareEditor();

/** The sample's script, with a closer look instead of a detector, so that it needs no weights. */
function looking(overrides = {}) {
  const script = misreading({ seen: { clock: 7, refrigerator: 20 }, sought: 'potted plant', misread: 10 });
  const step = { id: 's1', operation: 'inspect_frames', arguments: {}, targets: ['r3'], expected_output: 'A frame' };
  const seen = { requirement_id: 'r3', claim: 'In frame 5.', objects: ['potted plant'], frame_ids: [5], value: 5 };
  const roles = { planner: () => ({ steps: [step] }), perceiver: () => ({ evidence: [seen] }), ...overrides };
  return (call) => (roles[call.role] ?? script)(call, script);
}

async function startRun(name, script) {
  const endpoint = await scriptedEndpoint(script);
  onTestFinished(endpoint.close);
  const asked = ['--question', 'Which appears first?', ...choices('clock', 'refrigerator', 'potted plant')];
  const model = ['--model', 'scripted', '--base-url', endpoint.url];
  return { running: retac(editor.workspace, ['run', 'room.mp4', ...asked, ...model, '--out', name]) };
}

test('two branches, or two runs, can be compared', async () => {
  editor.copy('scripted', 'rival.retac');
  await openSample('rules');
  await moveTvFirst();
  await recomputeTo('C tv');
  await button('Compare').click();
  await editor.row('the parent').click();
  await sees('.comparison tr:has(.diverges)', 'evidence/s3.1@0');
  await sees('.comparison tbody tr', 'B potted plant, VERIFIEDC tv, VERIFIED');
  await labelled('reasoning@0', 'differs');

  await button('Compare').click();
  await editor.row('the parent').waitFor();
  await editor.quickInput.fill('rival');
  await editor.row('rival.retac').click();
  await sees('.comparison thead', 'rival.retac: main');
  await sees('.comparison tr:has(.diverges)', 'native@0');
});

test('a failed check leads to its evidence, its request and its verdicts', async () => {
  await openSample('scripted');
  await webview.locator('.facts .link').click();
  await sees('.inspector .about', "the record's earliest_detection_frame is 5");
  await labelled('evidence/s1.1@0', 'replaced');
  await tab('Request').click();
  await sees('.call pre', '"earliest_detection_frame":5');
  expect(await webview.locator('.sent-frames button').count()).toBeGreaterThan(0);
  await tab('Verdicts').click();
  await sees('.verdicts td[data-stage=reasoning]', 'not run');
  await button('Taken: REPERCEIVE s1').click();
  await sees('.inspector h2', 'recovery');
});

test("the graph marks the debugger's position, and what comes after it", async () => {
  await openSample('scripted');
  await button('Step through').click();
  await labelled('native@0', 'the debugger is here');
  expect(await node('plan@0').getAttribute('class')).toContain('ahead');
  await editor.command('Debug: Disconnect');
  await webview.locator('.item.cursor').waitFor({ state: 'detached' });
});

test('a reload keeps the selection, the folds and a pending edit', async () => {
  await openSample('scripted');
  await node('evidence/e1@0').click();
  await fill('value', '1');
  await webview.getByRole('button', { name: /^Round 1/ }).click();
  await node('reasoning@1').waitFor({ state: 'detached' });
  await press('F1');
  await editor.quickInput.fill('>Developer: Reload Window');
  await editor.row('Reload Window').waitFor();
  await Promise.all([page.waitForEvent('load'), press('Enter')]);
  await holds('value', '1');
  await sees('.forecast', 'Reruns');
  await sees('.caption', 'Frame 7');
  expect(await node('reasoning@1').count()).toBe(0);
});

test('a run that the command line is writing fills in, and nothing moves', async () => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const slow = looking({ reasoner: (call, script) => answered.then(() => script(call)) });
  const { running } = await startRun('live.retac', slow);
  await vi.waitFor(() => expect(branchesOf(join(editor.workspace, 'live.retac'))).toHaveLength(1), 60_000);
  await editor.open('live.retac');
  await labelled('reasoning@0', 'running');
  await sees('.status', 'RUNNING');
  const places = () => Promise.all(['plan@0', 'evidence/s1.1@0'].map((ref) => node(ref).boundingBox()));
  const before = await places();
  answer();
  await sees('.answer', 'C potted plant');
  expect((await running).status).toBe(0);
  expect(await places()).toEqual(before);
});

test("markup in a model's words stays text, bad tries included", async () => {
  const markup = '<img id="injected" src="x"><b id="injected">bold</b>';
  let tries = 0;
  const seen = { requirement_id: 'r3', claim: markup, objects: [markup], frame_ids: [5], value: 5 };
  const { running } = await startRun(
    'markup.retac',
    looking({ perceiver: () => (tries++ ? { evidence: [seen] } : markup) }),
  );
  await running;
  await editor.open('markup.retac');
  await node('evidence/s1.1@0').click();
  await holds('claim', markup);
  await sees('.lanes', markup);
  await tab('Reply').click();
  await sees('.call', 'Try 1: malformed');
  await sees('.call pre', markup);
  expect(await webview.locator('#injected').count()).toBe(0);
});

test('a damaged file shows its error, and the run once it is repaired', async () => {
  const file = editor.copy('rules', 'damaged.retac');
  const whole = readFileSync(file);
  appendFileSync(file, 'not an entry\n');
  await editor.open('damaged.retac');
  await sees('[role=alert]', 'is damaged at line');
  writeFileSync(file, whole);
  await sees('.answer', 'B potted plant');
  await showsPicture();
});

test("a run that takes a file's place gets none of the earlier run's pending edits", async () => {
  const file = await openSample('scripted');
  await node('evidence/e1@0').click();
  await fill('value', '1');
  await webview.locator('.pending-edits').waitFor();
  renameSync(editor.copy('rules', 'other.retac'), file);
  await sees('.answer', 'B potted plant');
  expect(await webview.locator('.pending-edits').count()).toBe(0);
});

test('without its frames and its video a run still opens, and says so', async () => {
  await editor.closeAll();
  rmSync(join(editor.workspace, '.retac/blobs'), { recursive: true, force: true });
  const [video, away] = [join(editor.workspace, 'room.mp4'), join(editor.workspace, 'away')];
  mkdirSync(away);
  renameSync(video, join(away, 'room.mp4'));
  try {
    await openSample('rules');
    await sees('.answer', 'B potted plant');
    await sees('.reel .notice', 'room.mp4 does not exist');
  } finally {
    renameSync(join(away, 'room.mp4'), video);
  }
  await button('Try Again').click();
  await showsPicture();
});
