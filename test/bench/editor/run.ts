// In the run editor. Each part gives rows of an action, its target and its times.
import { setTimeout as pause } from 'node:timers/promises';
import { repeated } from '../stopwatch';

/** Opens a run, and waits until its frames have been rebuilt and the editor is at rest. */
export async function settle({ open, webview }, name) {
  await open(name);
  await webview.locator('.viewer img').waitFor();
  await pause(1500);
}

/** Selects a node wherever it is, as one does in a large graph. */
export async function find({ field, page, node }, ref) {
  await field('Search nodes').fill(ref.split('@')[0]);
  while ((await node(ref).getAttribute('aria-pressed')) !== 'true') await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
}

export async function* opening(bench) {
  const { page, webview, workspace, agent, scale, fresh } = bench;
  async function open(name) {
    await bench.closeAll();
    await bench.offer(name);
    return bench.opening(() => page.keyboard.press('Enter'));
  }
  const [run, branches] = [fresh('run.retac'), fresh('branches.retac')];
  yield ['Opening the first run of a new profile', 500, [await open(run)]];
  await webview.locator('.viewer img').waitFor();
  yield ['Opening a run', 500, await repeated(() => open(run), 5)];

  for (let index = 1; index < 5 * scale; index++)
    await agent.command(workspace, 'edit', branches, 'evidence/e1', '--set', `claim="Take ${index}"`);
  yield ['Opening a run (5 branches)', 1000, await repeated(() => open(branches), 5)];

  async function switching(index) {
    await webview.getByRole('combobox', { name: 'Branch' }).click();
    const option = webview.getByRole('option', { name: index % 2 ? /^edit-1:/ : /^main:/ });
    return bench.reacting(() => option.click(), index % 2 ? '.card .mark.edited' : '.graph:not(:has(.mark.edited))');
  }
  yield ['Showing another branch', '', await repeated(switching, 6)];

  async function comparing() {
    await bench.button('Compare').click();
    await bench.row('the parent').waitFor();
    const time = await bench.reacting(() => page.keyboard.press('Enter'), '.comparison');
    await bench.button('Stop comparing').click();
    return time;
  }
  yield ['Comparing two branches', '', await repeated(comparing, 5)];
}

export async function* looking(bench) {
  const { page, webview, node, tab, reacting } = bench;
  await settle(bench, bench.fresh());
  const refs = ['evidence/s1.1@0', 'plan@0', 'record/s1@0'];
  const selecting = (shown) => (index) => {
    const ref = refs[index % refs.length];
    return reacting(() => node(ref).click(), ...shown(ref));
  };
  yield [
    'Selecting: graph and frame',
    50,
    await repeated(selecting((ref) => [`[data-ref="${ref}"][aria-pressed=true]`])),
  ];
  await node('step/s1@0').click();
  const form = (ref) => ['.inspector:has(.fields) h2', ref.split('@')[0]];
  yield ['Selecting: the form too', 50, await repeated(selecting(form))];

  await webview.locator('.filmstrip').press('Home');
  const next = (index) => reacting(() => page.keyboard.press('ArrowRight'), '.caption b', `Frame ${index + 2}`);
  yield ['The next frame', '', await repeated(next)];

  async function showing(name, selector, back) {
    const time = await reacting(() => tab(name).click(), selector);
    await tab(back).click();
    return time;
  }
  yield ['Showing the verdicts', '', await repeated(() => showing('Verdicts', 'table.verdicts', 'Frames'))];
  await node('native@0').click();
  yield ["Showing a call's request", '', await repeated(() => showing('Request', '.inspector pre', 'Value'))];

  const fold = webview.locator('.band button').first();
  const folding = (index) => reacting(() => fold.click(), `.band button[aria-expanded=${index % 2 === 1}]`, 'Round 0');
  yield ['Folding or unfolding a round', '', await repeated(folding, 6)];

  const exporting = () => bench.button('Export the graph as SVG').click();
  const [drawn] = await bench.watching(exporting, [webview], [[page, '.quick-input-title', 'Save']]);
  yield ['Drawing the graph as SVG', '', [drawn]];
  await page.keyboard.press('Escape');

  async function searching() {
    await bench.field('Search nodes').focus();
    const time = await reacting(() => page.keyboard.press('s'), '.search .quiet:not(:empty)');
    await page.keyboard.press('Escape');
    return time;
  }
  yield ['A key typed into the search', '', await repeated(searching)];
}

export async function* editing(bench) {
  const { page, webview, button, field, reacting } = bench;
  await settle(bench, bench.fresh());
  await find(bench, 'evidence/e1@0');
  async function previewing(key) {
    await field('value').selectText();
    return reacting(() => page.keyboard.press(key), '.forecast', 'Reruns');
  }
  const discarding = () => previewing('2').finally(() => button('Discard').click());
  yield ['Previewing an edit', 100, await repeated(discarding)];

  async function nudging() {
    await webview.locator('.viewer .box').last().focus();
    const time = await reacting(() => page.keyboard.press('ArrowRight'), '.forecast', 'Reruns');
    await button('Discard').click();
    return time;
  }
  yield ['Moving a box, to its preview', '', await repeated(nudging)];

  async function recomputing(index) {
    await previewing('2938'[index]);
    await pause(500);
    const time = await reacting(() => button('Recompute').click(), '.answer', index % 2 ? 'C stool' : 'A lamp');
    await webview.locator('.pending-edits').waitFor({ state: 'detached' });
    return time;
  }
  yield ['Recomputing, with a model that answers at once', '', await repeated(recomputing, 4)];

  async function labelling() {
    await button('Annotate').click();
    await webview.locator('.annotate').waitFor();
    return reacting(() => button('Save').click(), '.side:not(:has(.annotate))');
  }
  yield ['Saving a label', '', await repeated(labelling, 5)];
}
