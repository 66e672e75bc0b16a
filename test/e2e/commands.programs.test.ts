import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { readProfiles } from '../../src/models/profiles';
import { viewOf } from '../../src/runs/view';
import { isLocked } from '../../src/storage/lock';
import { readRun } from '../../src/storage/run-reader';
import { misreading, sighting } from '../support/misreading';
import { Raw, scriptedEndpoint, verdicts } from '../support/scripted-endpoint';
import { startEditor } from './code-server';
import { eventually, partsOf, videoWorkspace } from './commands-support';

const KEY = 'right-key-4f1c9a';
const play = misreading({ seen: { clock: 7, refrigerator: 20 }, sought: 'potted plant', misread: 10 });
let workspace, endpoint, editor, page, ui;
/** The role whose call gets no reply. */
let stalled;
/** Replies that take the place of the usual ones, by role. */
let instead = {};

function script(call) {
  if (call.headers.authorization !== `Bearer ${KEY}`) return new Raw({ error: { message: 'Incorrect key' } }, 401);
  if (call.body.model === 'text-only') return new Raw({ error: { message: 'image input is not supported' } }, 400);
  if (call.role === 'probe') return { left_half: 'yellow', right_half: 'green' };
  return call.role === stalled ? new Promise(() => {}) : (instead[call.role] ?? play)(call);
}

beforeAll(async () => {
  workspace = videoWorkspace();
  endpoint = await scriptedEndpoint(script);
  editor = await startEditor(workspace.folder);
  ({ page } = editor);
  ui = partsOf(editor);
});

afterEach(() => editor.command('Notifications: Clear All Notifications'));

afterAll(async () => {
  await editor?.close();
  endpoint?.close();
  workspace?.remove();
});

const newest = () => viewOf(readRun(workspace.runs().at(-1)));

async function askUntilStalled(role) {
  stalled = role;
  endpoint.takeRoles();
  await editor.command('ReTAC: Ask About This Video');
  await ui.row('room.mp4').click();
  await ui.answer('Ask about room.mp4', 'Which appears first? A. clock B. refrigerator C. potted plant');
  await eventually(() => endpoint.calls.at(-1)?.role).toBe(role);
  await ui.tab(basename(workspace.runs().at(-1))).waitFor();
  stalled = undefined;
  return endpoint.takeRoles();
}

const AFTER_READING = [
  'reasoner',
  'plan_check',
  'perception_check',
  'perceiver',
  'reasoner',
  'perception_check',
  'reason_check',
];

test("the Explorer's menu asks the rules about a video, through to the answer", async () => {
  const item = page.getByRole('menuitem', { name: 'Ask About This Video' });
  // The Explorer shows before extensions are registered.
  await eventually(async () => {
    await page.keyboard.press('Escape');
    await ui.treeRow('room.mp4').click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Rename' }).waitFor();
    return item.count();
  }).toBe(1);
  await item.hover();
  await page.keyboard.press('Enter');
  await ui.answer('Ask about room.mp4', 'Which appears first?');
  await ui.answer('Which appears first?', 'refrigerator, potted plant');

  await ui.tab(/^room-.*retac/).waitFor();
  await page.locator('.statusbar', { hasText: 'B potted plant, VERIFIED' }).waitFor({ timeout: 300_000 });
  expect(newest().branch).toMatchObject({ madeBy: 'rule-based', result: { answer: 'B' } });
});

test('a question beyond the rules is refused before a run is made, with the way to a model', async () => {
  await editor.command('ReTAC: Ask About This Video');
  await ui.row('room.mp4').click();
  await ui.answer('Ask about room.mp4', 'What colour is the couch?');
  await ui.answer('What colour', '');
  await ui.dialog.getByText('built-in rules answer only').waitFor();
  await ui.dialog.getByRole('button', { name: 'Choose Model' }).click();
  await ui.step('Model for new runs');
  await page.keyboard.press('Escape');
  expect(workspace.runs()).toHaveLength(1);
});

test('Choose Model reports a refused key and a model without images, then saves a profile without the key', async () => {
  const profiles = join(editor.profile, 'models.json');
  await page.locator('.statusbar-item', { hasText: 'ReTAC: rule-based' }).click();
  await ui.row('Endpoint…').click();
  await ui.answer('address', `${endpoint.url}/chat/completions`, 'As typed');
  await ui.answer('key', 'wrong-key');
  await ui.answer('(3/3)', 'scripted', 'scripted');
  await page.locator('.quick-input-message', { hasText: 'The endpoint refused the key' }).waitFor();
  await ui.answer('key', KEY);
  await ui.answer('(3/3)', 'text-only', 'As typed');
  await ui.dialog.getByText('text-only takes no images').waitFor();
  expect(readProfiles(profiles).size).toBe(0);

  await ui.dialog.getByRole('button', { name: 'Pick Another' }).click();
  await ui.row('scripted').click();
  await ui.notice('scripted takes images and follows a schema').waitFor();
  await page.locator('.statusbar-item', { hasText: 'ReTAC: scripted' }).waitFor();
  expect([...readProfiles(profiles)]).toEqual([['scripted', { baseUrl: endpoint.url, model: 'scripted' }]]);
});

test('a cancelled run resumes in place, and pays for no finished call again', async () => {
  expect(await askUntilStalled('reasoner')).toEqual(['native', 'planner', 'perceiver', 'reasoner']);
  await ui.notice('Asking about room.mp4').getByRole('button', { name: 'Cancel' }).click();
  await ui.notice('Cancelled').getByRole('button', { name: 'Resume' }).click();
  await eventually(() => newest().branch.status).toBe('VERIFIED');
  expect(endpoint.takeRoles()).toEqual(AFTER_READING);
  expect(newest().branches).toHaveLength(1);
});

test('a window reload in the middle of a run loses no finished call', async () => {
  await askUntilStalled('plan_check');
  const file = workspace.runs().at(-1);
  await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
  await eventually(() => isLocked(file)).toBe(false);
  await ui.tab(basename(file)).click();
  await editor.command('ReTAC: Rerun or Resume');
  await eventually(() => newest().branch.status).toBe('VERIFIED');
  expect(endpoint.takeRoles()).toEqual(AFTER_READING.slice(1));
});

test('Find first error asks for the truth, shows the cost, and leaves its proposal on the node', async () => {
  let readings = 0;
  instead = {
    perceiver: () => ({ evidence: [sighting('r3', 'potted plant', readings++ === 0 ? 10 : 5)] }),
    perception_check: (call) => verdicts(call),
  };
  const { webview } = editor;
  const shoot = (name) =>
    process.env.RETAC_SCREENSHOTS && page.screenshot({ path: join(process.env.RETAC_SCREENSHOTS, `${name}.png`) });
  await editor.command('View: Close All Editors');
  await editor.command('ReTAC: Ask About This Video');
  await ui.row('room.mp4').click();
  await ui.answer('Ask about room.mp4', 'Which appears first? A. clock B. refrigerator C. potted plant');
  await webview.locator('.answer', { hasText: 'A clock' }).waitFor();
  endpoint.takeRoles();

  await webview.getByRole('button', { name: 'Find first error' }).click();
  await ui.row('potted plant').click();
  await ui.row('Set another limit').click();
  await page.locator('.quick-input-message', { hasText: 'The most model calls' }).waitFor();
  await ui.answer('Find the first error', '300');
  const offer = ui.row(/about \d+ model calls.*stops at 300/);
  await offer.waitFor();
  await shoot('blame-cost');
  expect(endpoint.takeRoles()).toEqual([]);
  await offer.click();

  await webview
    .locator('[data-ref="evidence/s1.1@0"] .tag', { hasText: 'program: first error' })
    .waitFor({ timeout: 120_000 });
  await webview.locator('.inspector .label-card', { hasText: 'and 0 of 5 kept' }).waitFor();
  await ui.notice('The first error is in evidence/s1.1').waitFor();
  await shoot('blame');
  expect(newest().branches).toMatchObject([{ id: 'main', result: { answer: 'A' } }]);
});

test('the key is in no file of the workspace, the settings or the profiles', () => {
  const files = [workspace.folder, join(editor.profile, 'data')]
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  expect(files).toEqual(expect.arrayContaining(workspace.runs()));
  const holders = [...files, join(editor.profile, 'models.json')].filter((file) => readFileSync(file).includes(KEY));
  expect(holders).toEqual([]);
});
