// Commands on a run.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { repeated } from '../stopwatch';
import { find, settle } from './run';

/** Has the command ready in the palette, and gives the gesture that runs it. */
export async function primed({ page, quickInput, row }, title) {
  await page.keyboard.press('F1');
  await quickInput.fill(`>ReTAC: ${title}`);
  await row(title).waitFor();
  return () => page.keyboard.press('Enter');
}

export async function* rerunning(bench) {
  const { page, workspace, ui, reacting, showing } = bench;
  const name = bench.fresh();
  await settle(bench, name);
  await find(bench, 'reasoning@0');
  let branches = 0;
  const ended = () => ['header:has(.status.good) .branch', `-${++branches}:`];
  const retaking = async () => reacting(await primed(bench, 'Rerun This Call'), ...ended());
  yield ['Asking one call again', '', await repeated(retaking, 3)];

  const lens = '.codelens-decoration a';
  yield [
    'Opening a prompt, until VS Code shows its links',
    '',
    [await showing(await primed(bench, 'Edit Prompt'), lens, 'Preview')],
  ];
  const preview = page.locator(lens, { hasText: 'Preview' });
  yield ['Previewing it', '', [await showing(() => preview.click(), '[data-uri^=retac-preview] .view-line', 'Answer')]];
  await bench.command('View: Close Editor');

  async function rerun(index) {
    appendFileSync(join(workspace, '.retac/prompts/retac/reasoner.md'), `\nTake ${index}.`);
    await pause(500);
    return reacting(() => bench.button('Rerun').click(), ...ended());
  }
  await bench.open(name);
  yield ['Rerunning with a changed prompt', '', await repeated(rerun, 3)];

  await find(bench, 'reasoning@0');
  await (
    await primed(bench, 'Try Several Times')
  )();
  await ui.row('5').waitFor();
  const trying = showing(() => ui.row('5').click(), '.sidebar .monaco-list-row', '5 of 5');
  yield ['Trying a call five times', '', [await trying]];

  appendFileSync(join(workspace, '.retac/prompts/retac/reasoner.md'), '\nNot yet run.');
  const diff = await primed(bench, "Compare Prompts with Today's");
  yield ["Comparing prompts with today's", '', [await showing(diff, '.monaco-diff-editor .view-line')]];
  await bench.command('View: Show Explorer');

  await bench.open(bench.fresh());
  await bench.button('Find first error').click();
  await ui.row('lamp 1').click();
  await ui.row('Run the experiments').waitFor();
  const blaming = showing(() => page.keyboard.press('Enter'), '.notification-list-item', 'No cause was shown');
  yield ['Looking for the first error, up to 500 calls', '', [await blaming]];
}

export async function* exchanging(bench) {
  const { page, workspace, ui } = bench;
  async function typeFile(name) {
    await ui.typePath(join(workspace, name));
    await pause(1000);
    return () => page.keyboard.press('Enter');
  }

  await settle(bench, bench.fresh());
  for (const [kind, name] of [
    ['Bundle', 'shared.zip'],
    ['Trace file', 'shared.json'],
    ['Web page', 'shared.html'],
  ]) {
    await bench.command('Notifications: Clear All Notifications');
    // VS Code shows no toast for notices that come in quick succession.
    await pause(1000);
    await bench.command('ReTAC: Export Run');
    await ui.row(kind).click();
    const time = await bench.showing(await typeFile(name), '.notification-list-item', `Exported ${name}`);
    yield [`Exporting: ${kind.toLowerCase()}`, '', [time]];
  }

  for (const [kind, name] of [
    ['bundle', 'shared.zip'],
    ['trace', 'shared.json'],
  ]) {
    await bench.closeAll();
    await bench.command('ReTAC: Import Trace or Bundle');
    yield [`Importing and opening that ${kind}`, '', [await bench.opening(await typeFile(name))]];
  }
}
