import { basename } from 'node:path';
import { expect, test } from 'vitest';
import {
  branchesOf,
  button,
  editor,
  field,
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
  soon,
  tab,
  webview,
} from './run-editor-steps';

shareEditor();

test('evidence shows its frame and box; an edit is previewed, recomputed, and changes the answer', async () => {
  const file = await openSample('rules');
  await sees('.answer', 'B potted plant');
  await sees('.maker', 'rule-based');
  await node('evidence/s3.1@0').click();
  await sees('.caption', 'Frame 27');
  await showsPicture();
  await webview.locator('.box', { hasText: 'tv' }).waitFor();

  await fill('value', '2');
  await sees('.forecast', 'Reruns 1 call, and 2 more may follow. Keeps 6 calls.');
  await sees('.pending-edits', 'Reword the claim too');
  await labelled('reasoning@0', 'will rerun');
  await labelled('check/reasoning@0', 'may rerun');
  await labelled('record/s3@0', 'kept');
  expect(branchesOf(file)).toHaveLength(1);

  await recomputeTo('C tv');
  await sees('.facts', 'Newly spent: 3 calls');
  await labelled('evidence/s3.1@0', 'edited');
  await node('reasoning@0').click();
  await tab('Why').click();
  await sees('.inspector', 'evidence/s3.1 was edited: value 27 → 2');

  await node('evidence/s3.1@0').click();
  await tab('Value').click();
  await button('Release').click();
  await sees('.forecast', 'Nothing has to run');
  await recomputeTo('B potted plant');
});

test('the same by keyboard alone', async () => {
  await openSample('rules');
  const focused = () => webview.locator('body').evaluate(() => document.hasFocus() && document.activeElement.dataset);
  await soon(focused).toEqual({ ref: 'native@0' });
  await press('ArrowRight', 'ArrowRight', 'ArrowRight', 'End', 'ArrowLeft', 'ArrowLeft', 'ArrowDown', 'ArrowDown');
  await press('ArrowDown', 'ArrowDown', 'ArrowDown');
  await soon(focused).toEqual({ ref: 'evidence/s3.1@0' });
  await sees('.caption', 'Frame 27');
  await press('Enter');
  await soon(() => field('value').evaluate((input) => input.matches(':focus'))).toBe(true);
  await press('End', 'Backspace');
  await sees('.pending-edits', 'value 27 → 2');
  await sees('.forecast', 'Reruns 1 call');
  await press('Control+Enter');
  await sees('.answer', 'C tv');

  await press('Control+f');
  await page.keyboard.type('record refrigerator');
  await press('Enter', 'Escape');
  await soon(focused).toEqual({ ref: 'record/s1@0' });
});

test('undo and redo cover typing and recomputes', async () => {
  await openSample('rules');
  await moveTvFirst();
  await press('Control+z');
  await holds('value', '27');
  await press('Control+Shift+z');
  await holds('value', '2');
  await recomputeTo('C tv');
  await press('Control+z');
  await sees('.answer', 'B potted plant');
  await sees('.pending-edits', 'value 27 → 2');
  await press('Control+y');
  await sees('.answer', 'C tv');
});

test('several edits go in one recompute, and a malformed one is refused as it is typed', async () => {
  const file = await openSample('rules');
  await node('evidence/s1.1@0').click();
  await fill('frame ids', '99');
  await sees('.pending-edits [role=alert]', 'would leave evidence/s1.1 malformed');
  expect(await button('Recompute').isDisabled()).toBe(true);
  await fill('frame ids', '20');

  await webview.locator('.box', { hasText: 'refrigerator' }).click();
  await sees('.inspector h2', 'record/s1');
  await fill('frame id', '1');
  await node('requirement/r1@0').click();
  await fill('description', 'When the refrigerator first appears, even in part');
  await soon(() => webview.locator('.pending-edits li').count()).toBe(2);
  await sees('.forecast', 'Reruns');
  await button('Recompute').click();
  await soon(() => branchesOf(file)[1]?.result).toBeDefined();
  expect(branchesOf(file)[1].edits).toMatchObject([
    { node: 'record/s1@0', path: 'detections.0.frame_id', value: 1 },
    { node: 'requirement/r1@0', path: 'description' },
  ]);
});

test('a claim and a verdict can be edited, and the branch picker goes back', async () => {
  const file = await openSample('rules');
  await node('reasoning@0').click();
  await fill('conclusion', 'The plant comes first.');
  await sees('.forecast', 'Reruns');
  await button('Discard').click();

  await tab('Verdicts').click();
  await button('answer consistency').click();
  await webview.getByRole('combobox', { name: 'result' }).click();
  await webview.getByRole('option', { name: 'FAIL' }).click();
  await sees('.forecast', 'UNVERIFIED');
  await button('Recompute').click();
  await sees('.status', 'UNVERIFIED');
  expect(branchesOf(file)[1].edits).toMatchObject([{ path: 'result', value: 'FAIL' }]);

  await webview.getByRole('combobox', { name: 'Branch' }).click();
  await webview.getByRole('option', { name: /^main/ }).click();
  await soon(() => webview.locator('.status').textContent()).toBe('VERIFIED');
});

test('an edited step runs the detector, whose boxes appear before it is done', async () => {
  await openSample('rules');
  await node('step/s3@0').click();
  await fill('objects', 'chair');
  await fill('frame ids', '9, 10, 11, 12, 13, 14, 15, 16');
  await sees('.forecast', '1 operation');
  await webview.locator('.filmstrip [role=option]').nth(8).click();
  await button('Recompute').click();
  await webview
    .locator('main:has([data-ref="record/s3@0"] .mark.running):has(.box:has-text("chair"))')
    .waitFor({ timeout: 300_000 });
  await button('Cancel').click();
  await button('Resume').waitFor();
  await soon(() => button('Resume').isEnabled()).toBe(true);
  await button('Resume').click();
  await labelled('record/s3@0', 'chair from frame 9');
  await soon(() => webview.locator('.status').textContent()).toMatch(/^(UN)?VERIFIED$/);
});

test('with no endpoint, a recompute says so where it was asked for, and keeps the edit', async () => {
  const file = await openSample('scripted');
  await node('evidence/e1@0').click();
  await fill('value', '1');
  await button('Recompute').click();
  await sees('.pending-edits [role=alert]', 'No endpoint is set');
  await button('Choose Model').click();
  await editor.quickInput.waitFor();
  await holds('value', '1');
  expect(branchesOf(file)).toHaveLength(1);
});

test('pending edits outlast their tab, until they are discarded', async () => {
  const name = basename(await openSample('rules'));
  await moveTvFirst();
  await editor.open(name);
  await sees('.forecast', 'Reruns 1 call');
  await button('Discard').click();
  await editor.open(name);
  await node('evidence/s3.1@0').click();
  await field('value').waitFor();
  expect(await webview.locator('.pending-edits').count()).toBe(0);
});
