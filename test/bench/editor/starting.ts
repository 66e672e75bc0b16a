// What a user does before there is a run, and a model's code.
import { cpSync, linkSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { choices, retac } from '../../support/cli';
import { scriptedEndpoint } from '../../support/scripted-endpoint';
import { QUESTIONS, ROOM, scriptedGca } from '../../support/scripted-gca';
import { repeated } from '../stopwatch';
import { primed } from './commands';
import { settle } from './run';

export async function* starting(bench) {
  const { page, workspace, scale, showing } = bench;
  const videos = join(workspace, 'videos');
  mkdirSync(videos);
  for (let index = 0; index < 100 * scale; index++) linkSync(join(workspace, 'room.mp4'), join(videos, `${index}.mp4`));
  await bench.closeAll();
  for (const [title, offered] of [
    ['Ask About This Video', '0.mp4'],
    ['Choose Model', 'Built-in rules'],
    ['Choose Agent', 'gca'],
    ['Evaluate…', 'vsi-bench'],
  ]) {
    const listing = async () => {
      const time = await showing(await primed(bench, title), '.quick-input-list .monaco-list-row', offered);
      await bench.quickInput.press('Escape');
      return time;
    };
    yield [`${title}, to its list`, '', await repeated(listing, 5)];
  }
  rmSync(videos, { recursive: true });

  yield ['Opening the sample', '', [await bench.opening(await primed(bench, 'Open Sample'))]];
  const taxonomy = await primed(bench, 'Edit Label Taxonomy');
  yield ['Opening the taxonomy', '', [await showing(taxonomy, '[data-uri*=taxonomy] .view-line')]];
  await page.keyboard.press('Control+w');
}

export async function* coding(bench) {
  const { page, workspace, scale, showing } = bench;
  const { question, choices: texts } = QUESTIONS.object;
  const endpoint = await scriptedEndpoint(scriptedGca());
  cpSync(ROOM, join(workspace, 'room'), { recursive: true });
  const { status, stderr } = await retac(workspace, [
    ...['run', 'room', '--question', question, ...choices(...texts), '--out', 'coded.retac'],
    ...['--agent', 'gca', '--detector', 'detr', '--model', 'scripted', '--base-url', endpoint.url],
  ]).finally(endpoint.close);
  if (status !== 0) throw new Error(stderr);
  await settle(bench, 'coded.retac');

  const tab = '.monaco-editor[data-uri^=retac-code]';
  yield [
    "Opening a model's code",
    '',
    [await showing(await primed(bench, 'Edit Generated Code'), `${tab} .view-line`)],
  ];
  // Code that fails ends the run, so no call is timed with it.
  async function saving(index) {
    await page.locator(`${tab} .view-lines`).click();
    await page.keyboard.press('Control+a');
    await page.keyboard.insertText(`${'// A remark.\n'.repeat(10 * scale)}return missing${index};`);
    await pause(500);
    return bench.reacting(() => page.keyboard.press('Control+s'), 'body', `'missing${index}' is not defined`);
  }
  yield ['Saving it (10 lines), to its result', '', await repeated(saving, 3)];
}
