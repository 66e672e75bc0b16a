import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { viewOf } from '../../src/runs/view';
import { readRun } from '../../src/storage/run-reader';
import { frameSvg } from '../../webview/export/frame-svg';
import { graphSvg } from '../../webview/export/graph-svg';
import { wrap } from '../../webview/graph/text';
import { ROOT } from '../support/paths';

const measure = (text) => 6 * text.length;
const HOSTILE = '</text><script>&"\u0000\ud800';
const wordsOf = (svg) => [...svg.matchAll(/<text .*?<\/text>/g)].map(([text]) => text.replace(/<.*?>/g, '')).join(' ');
/** Drawn by a program that is no browser, and that refuses XML which is not well formed. */
const drawn = (svg) => sharp(Buffer.from(svg)).raw().toBuffer({ resolveWithObject: true });

test('the graph stands alone, says who answered, and keeps its words as text', async () => {
  const view = { ...viewOf(readRun(join(ROOT, 'test/fixtures/format-1.retac'))), question: HOSTILE };
  const svg = graphSvg(view, { checkedStages: [], folded: [], unfolded: ['check/planning@0'], measure });
  for (const words of [`(${view.branch.madeBy})`, 'PERCEPTION', 'Round 0', 'plan completeness'])
    expect(wordsOf(svg)).toContain(words);
  expect(svg).not.toMatch(/<script|<style|foreignObject|var\(|href/);
  expect((await drawn(svg)).info.width).toBeGreaterThan(900);
});

test('a frame holds its picture, and each box is where it is in the frame', async () => {
  const frame = { id: 3, width: 400, height: 200 };
  const jpeg = await sharp({ create: { ...frame, channels: 3, background: '#000' } })
    .jpeg()
    .toBuffer();
  const shown = {
    inFrame: [{ object: HOSTILE, score: 0.5, box: [100, 50, 300, 150] }],
    marks: [],
    colourOf: () => 'hsl(0, 100%, 50%)',
  };
  const svg = frameSvg(frame, `data:image/jpeg;base64,${jpeg.toString('base64')}`, shown, measure);
  const { data } = await drawn(svg);
  const pixel = (x, y) => [...data.subarray(4 * (400 * y + x), 4 * (400 * y + x + 1))];
  expect([pixel(300, 100), pixel(200, 100)]).toEqual([
    [255, 0, 0, 255],
    [0, 0, 0, 255],
  ]);
  const marks = [{ label: '2', chosen: true, box: [10, 100, 40, 190] }];
  expect(wordsOf(frameSvg(frame, '', { ...shown, marks }, measure))).toBe('2 (chosen)');
});

test('text wraps at spaces and underscores, breaks what is too long, and ends in an ellipsis', () => {
  expect(wrap('the first_seen frame 10', 66, 9, measure)).toEqual(['the first_', 'seen', 'frame 10']);
  expect(wrap('a abcdefghijkl', 30, 9, measure)).toEqual(['a', 'abcde', 'fghij', 'kl']);
  expect(wrap('one two three four', 30, 2, measure)).toEqual(['one', 'two…']);
});
