import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { doubleCloud, dragOnFrame, OVER_THE_TABLE, spaceSample } from '../support/space-sample';
import {
  branchesOf,
  button,
  editor,
  labelled,
  node,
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

shareEditor({ settings: { 'files.simpleDialog.enable': true } });

const photograph = (name) =>
  process.env.RETAC_SCREENSHOTS && page.screenshot({ path: join(process.env.RETAC_SCREENSHOTS, `space-${name}.png`) });
const inPage = (work) => webview.locator('body').evaluate(work);
const label = (text) => webview.locator('.shape-labels button:visible', { hasText: text }).first();
const distance = () => label(/\d m$/).textContent();
const foreseen = () => webview.locator('header .foreseen b').textContent();
const boxes = () =>
  webview.locator('.box').evaluateAll((all) => all.map(({ title }) => JSON.parse(/\[.*\]/.exec(title))));

async function open(name, options) {
  const file = spaceSample(editor.workspace, name, options);
  await editor.open(name);
  return file;
}

async function show3d() {
  await tab('3D').click();
  await sees('.legend', ' points ·');
}

test("the walkthrough's 3D sample rebuilds its points, and is linked with the graph and the frames", async () => {
  await editor.command('View: Close Primary Side Bar');
  await editor.command('ReTAC: Get Started');
  await soon(async () => {
    const step = page.locator('.getting-started-step', { hasText: 'See a measurement in 3D' });
    await step.locator('h3').click();
    await step.locator('.monaco-button').click({ timeout: 2000 });
    return true;
  }).toBe(true);
  await sees('.legend', ' points · Grid 1 m');
  await showsPicture();
  await sees('.answer', (await distance()).replace(' m', ''));
  expect(await label(/\d m$/).getAttribute('class')).toContain('lit');
  // The room is wood and plaster, which nothing else in the pane is.
  const { data } = await sharp(await webview.locator('.holder').screenshot())
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect(data.filter((red, at) => at % 3 === 0 && red > data[at + 2] + 25).length / (data.length / 3)).toBeGreaterThan(
    0.08,
  );
  await photograph('dark');

  await label(/\d m$/).click();
  await sees('.inspector h2', 'record/s5');
  await node('record/s3@0').click();
  await soon(() => label(/\d m$/).getAttribute('class')).toContain('faint');
  // Cameras crowd each other and the labels, so it takes one that lies open.
  const camera = await webview.locator('.shapes .camera:not(.shown) .lines').evaluateAll((paths) =>
    paths
      .flatMap((path) => {
        const [{ x, y }, corner] = [path.getPointAtLength(1), path.ownerSVGElement.getBoundingClientRect()];
        const pixel = [Math.round(corner.x + x), Math.round(corner.y + y)];
        const isOpen = [-1, 0, 1].every(
          (by) => document.elementFromPoint(pixel[0] + by, pixel[1] + by).parentNode === path.parentNode,
        );
        return isOpen ? { x: pixel[0] - corner.x, y: pixel[1] - corner.y, under: path.parentNode.textContent } : [];
      })
      .at(-1),
  );
  await webview.locator('.holder').click({ position: { x: camera.x, y: camera.y } });
  await sees('.caption', `${camera.under} of`);
});

test('three.js waits for its tab; the view works by keyboard, and draws only when something changes', async () => {
  await open('keys.retac');
  expect(await inPage(() => typeof createStage)).toBe('undefined');
  await show3d();
  await inPage(() => {
    const { prototype } = WebGL2RenderingContext;
    const { drawArrays } = prototype;
    window.draws = 0;
    prototype.drawArrays = function (...given) {
      window.draws++;
      drawArrays.apply(this, given);
    };
  });
  const line = () => webview.locator('.shapes .measure .lines').getAttribute('d');
  const fitted = await line();
  await webview.locator('.answer').click();
  await soon(() => label(/\d m$/).getAttribute('class')).toContain('lit');
  expect(await inPage(() => window.draws)).toBe(0);

  await webview.locator('.holder').focus();
  for (const key of ['ArrowLeft', 'Shift+ArrowUp', '+', 'b']) {
    const before = await line();
    await press(key);
    await soon(line).not.toBe(before);
  }
  expect(await inPage(() => window.draws)).toBeGreaterThan(0);
  await press('0');
  await soon(line).toBe(fitted);
  await press('PageDown', 'PageDown');
  await label('Frame 3').waitFor();
  await press('Tab', 'Enter');
  await sees('.inspector h2', 'record/s5');
});

test('a dragged box moves the measurement and the answer at once, and only Recompute writes a branch', async () => {
  const file = await open('drag.retac');
  await show3d();
  const [before, [couch]] = [await distance(), await boxes()];
  await dragOnFrame(page, webview, ...OVER_THE_TABLE);
  const answer = await foreseen();
  expect(parseFloat(before) - Number(answer)).toBeGreaterThan(0.5);
  await soon(distance).toBe(`${answer} m`);
  await labelled('record/s5@0', `${answer} m`);
  await labelled('record/s2@0', 'kept');
  expect(await boxes()).toEqual([[couch[0], couch[1] + 480 - couch[3], couch[2], 480]]);
  await editor.useTheme('Light Modern', 'vscode-light');
  await photograph('light');
  await inPage(`${axe.source}; () => {}`);
  const { violations } = await inPage(() => window.axe.run(document, { preload: false }));
  expect(violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))).toEqual([]);
  await editor.useTheme('Dark Modern', 'vscode-dark');

  await button('Undo').click();
  await soon(distance).toBe(before);
  await button('Redo').click();
  await soon(distance).toBe(`${answer} m`);
  expect(branchesOf(file)).toHaveLength(1);
  await recomputeTo(answer);
  const { visits } = branchesOf(file)[1];
  expect(['s1', 's2', 's5'].map((id) => visits.get(`record/${id}@0`).outcome)).toEqual(['reused', 'reused', 'ran']);
});

test('boxes are drawn, named, moved, resized and deleted, by mouse and by keyboard', async () => {
  const file = await open('draw.retac');
  await showsPicture();
  await dragOnFrame(page, webview, [40, 40], [200, 150]);
  await photograph('naming');
  await webview.getByRole('menuitem', { name: 'tv' }).click();
  await sees('.box.chosen', 'tv 1.00');
  await dragOnFrame(page, webview, [200, 100], [300, 100]);
  await soon(async () => (await boxes())[1].map((part) => Math.round(part / 10) * 10)).toEqual([40, 40, 300, 150]);
  await button('Delete the selected box').click();
  await soon(boxes).toHaveLength(1);

  await button('Add a box (or drag on the frame)').focus();
  await press('Enter', 'ArrowDown', 'Enter');
  await webview.locator('.box:focus', { hasText: 'tv' }).waitFor();
  await press('ArrowLeft', 'ArrowLeft', 'Shift+ArrowUp');
  await soon(async () => (await boxes())[1]).toEqual([228, 180, 388, 294]);
  await press('Shift+Tab', 'Delete');
  await soon(boxes).toEqual([[228, 180, 388, 294]]);
  await press('Control+z');
  await soon(boxes).toHaveLength(2);
  await press('Control+Shift+z');
  await sees('.forecast', 'Reruns 1 operation');
  await press('Control+Enter');
  const inFirstFrame = () =>
    branchesOf(file)[1]
      ?.visits.get('record/s1@0')
      ?.value.detections.filter(({ frame_id }) => frame_id === 1);
  await soon(inFirstFrame).toEqual([
    { frame_id: 1, object: 'tv', box: [228, 180, 388, 294], score: 1, detector: 'user' },
  ]);
});

test('truth, marks and unfolded criteria are shown, and the graph and a frame are saved as SVG', async () => {
  const marks = [
    { label: '1', box: [20, 20, 200, 200] },
    { label: '2', box: [300, 200, 500, 400], chosen: true },
  ];
  function change(line) {
    if (line.question)
      line.truth = { benchmark: 'mine', question: '7', task: 'object_abs_distance', answer: '9', metric: 'relative' };
    if (line.id === 'reasoning') line.marks = marks.map((mark) => ({ ...mark, frame: 9 }));
  }
  await open('marked.retac', { change });
  await sees('.truth', 'Truth 9, score 0.0 object abs distance');
  await node('reasoning@0').click();
  await sees('.caption', 'Frame 9');
  await sees('.marker.chosen', '2 (chosen)');

  const criterion = webview.locator('.row', { hasText: 'answer consistency' });
  await node('check/reasoning@0').focus();
  await press('Space');
  await criterion.click();
  await sees('.inspector h2', 'answer_consistency');
  await node('reasoning@0').click();
  await showsPicture();
  await photograph('marks');

  async function saved(what, name) {
    await button(`Export the ${what} as SVG`).click();
    await soon(() => editor.quickInput.inputValue()).toContain(name);
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await soon(
      () => existsSync(join(editor.workspace, name)) && readFileSync(join(editor.workspace, name), 'utf8'),
    ).toContain('</svg>');
    await editor.command('Notifications: Clear All Notifications');
    return readFileSync(join(editor.workspace, name), 'utf8');
  }
  expect(await saved('graph', 'marked-graph.svg')).toContain('answer consistency');
  expect(await saved('frame', 'marked-frame-9.svg')).toMatch(/data:image\/jpeg.*2 \(chosen\)/s);
  await webview.locator('.card:has([aria-expanded=true]) .fold').click();
  await criterion.waitFor({ state: 'detached' });
});

test('it says when it thins the points, when lengths have no scale, and when the cloud cannot be had', async () => {
  const unscaled = ({ figure }) => figure && (figure.units = 'unscaled');
  await doubleCloud(spaceSample(editor.workspace, 'large.retac', { change: unscaled }));
  await editor.open('large.retac');
  await show3d();
  await soon(() => webview.locator('.legend').textContent()).toMatch(
    /^Thinned to 500,000 of [\d,]+ points · Unscaled[^·]*$/,
  );

  mkdirSync(join(editor.workspace, 'moved'));
  const lost = ({ figure }) => figure && (figure.cloud = '0'.repeat(64));
  spaceSample(join(editor.workspace, 'moved'), 'lost.retac', { change: lost, media: false });
  await editor.open('lost.retac');
  await tab('3D').click();
  await sees('.scene .notice', 'cannot be rebuilt');
  await label(/\d m$/).waitFor();
  await editor.useTheme('Dark High Contrast', 'vscode-high-contrast');
  await page.setViewportSize({ width: 548, height: 950 });
  await webview.locator('.frame-aside').waitFor({ state: 'hidden' });
  await photograph('lost');
});
