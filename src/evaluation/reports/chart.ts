// Charts as SVG text, the same on a page and in a file. Ink is `currentColor`, so on a page they follow the theme.
import { scaleLinear } from 'd3-scale';
import { element, escaped, tidy } from '../../svg';
import { brief } from '../../text';
import type { Interval } from './table';

export interface Point {
  x: number;
  y: number;
  interval?: Interval | undefined;
  label?: string;
}

/** Points with error bars. A series' points are joined. */
export interface Plot {
  kind: 'plot';
  title: string;
  x: string;
  y: string;
  series: { name: string; points: Point[] }[];
}

/** Horizontal bars: a group for each category, and in it a bar for each series. */
export interface Bars {
  kind: 'bars';
  title: string;
  x: string;
  /** Decimals of the number beside each bar. */
  digits: number;
  categories: string[];
  series: { name: string; values: ({ value: number; interval?: Interval | undefined } | null)[] }[];
}

export type Chart = Plot | Bars;

const WIDTH = 520;
/** About what a character takes, since no font can be measured here. */
const CHARACTER = 6.4;
/** After Okabe and Ito: told apart with any colour vision, and visible on white and on black. */
const COLOURS = ['#2b8cd6', '#e06c1b', '#12a07a', '#cc79a7', '#c99700', '#8a7be0', '#56b4e9', '#8f8f8f'];
/** Shapes differ too, for print. */
const SHAPES = [
  'm-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0',
  'm-3.6-3.6h7.2v7.2h-7.2z',
  'm0-5l4.8 8.4h-9.6z',
  'm0-5l5 5l-5 5l-5-5z',
  'm0 5l4.8-8.4h-9.6z',
];

const colourOf = (series: number) => COLOURS[series % COLOURS.length] ?? '';

const label = (x: number, y: number, text: string, anchor = 'middle', more = {}) =>
  element('text', { x, y, dy: '0.35em', 'text-anchor': anchor, ...more }, escaped(text));
const line = (x1: number, y1: number, x2: number, y2: number, opacity = 1, stroke = 'currentColor') =>
  element('line', { x1, y1, x2, y2, stroke, 'stroke-opacity': opacity });
const marker = (x: number, y: number, series: number, tip = '') =>
  element(
    'path',
    { d: `M${tidy(x)} ${tidy(y)}${SHAPES[series % SHAPES.length] ?? ''}`, fill: colourOf(series) },
    tip && element('title', {}, escaped(tip)),
  );

/** In rows across the top. One series needs none unless it has a name. */
function legend({ kind, series }: Chart, left: number) {
  let [x, y] = [left, 12];
  const parts = series.flatMap(({ name, ...data }, index) => {
    if (!name || ('points' in data && data.points.length === 0)) return [];
    const text = brief(name, 56);
    const width = 30 + text.length * CHARACTER;
    if (x > left && x + width > WIDTH + 10) [x, y] = [left, y + 18];
    x += width;
    const at = x - width;
    const swatch = element('rect', { x: at, y: y - 5, width: 10, height: 10, fill: colourOf(index) });
    return [kind === 'plot' ? marker(at + 5, y, index) : swatch, label(at + 15, y, text, 'start')];
  });
  return { parts, bottom: parts.length > 0 ? y + 18 : 10 };
}

/** Along the bottom, with its name under it. */
function xAxis(x: ReturnType<typeof scaleLinear<number>>, y: number, name: string, ticks = x.ticks(6)) {
  const [left = 0, right = 0] = x.range();
  return [
    line(left, y, right, y),
    ...ticks.flatMap((tick) => [line(x(tick), y, x(tick), y + 4), label(x(tick), y + 14, tidy(tick))]),
    label((left + right) / 2, y + 34, name),
  ];
}

/** From the least to the most, with a margin that never reaches below zero by itself. */
function spanOf(values: readonly number[], share: number) {
  const [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const margin = (high - low) * share || 1;
  return [low < 0 ? low - margin : Math.max(0, low - margin), high + margin];
}

function drawPlot(plot: Plot) {
  const left = 60;
  const { parts, bottom: top } = legend(plot, left);
  const bottom = top + 250;
  const points = plot.series.flatMap((series) => series.points);
  const x = scaleLinear(
    spanOf(
      points.map((point) => point.x),
      0.1,
    ),
    [left, WIDTH - 14],
  );
  const y = scaleLinear(
    spanOf(
      points.flatMap((point) => [point.y, ...(point.interval ?? [])]),
      0.08,
    ),
    [bottom, top],
  );
  for (const tick of y.ticks(6)) {
    parts.push(line(left, y(tick), WIDTH - 14, y(tick), 0.12), line(left - 4, y(tick), left, y(tick)));
    parts.push(label(left - 8, y(tick), tidy(tick), 'end'));
  }
  parts.push(line(left, top, left, bottom), ...xAxis(x, bottom, plot.x));
  parts.push(label(-(top + bottom) / 2, 13, plot.y, 'middle', { transform: 'rotate(-90)' }));

  // Each label takes the first free corner of its point. One that has none is left to the point's tooltip.
  const taken = points.map((point) => ({ x: x(point.x), y: y(point.y), half: 4, text: '' }));
  function place(across: number, up: number, text: string) {
    const half = (text.length * CHARACTER) / 2;
    const corners = [-1, 1].flatMap((side) =>
      [side, -side].map((rise) => ({ x: across + side * (half + 4), y: up + rise * 11, half, text })),
    );
    const touching = (corner: (typeof taken)[number]) =>
      taken.filter((other) => Math.abs(other.x - corner.x) < other.half + half && Math.abs(other.y - corner.y) < 10);
    const free = corners.find((corner) => touching(corner).every((other) => other.text === text));
    // Curves that meet in a point label it once.
    if (!free || touching(free).length > 0) return;
    taken.push(free);
    parts.push(label(free.x, free.y, text, 'middle', { 'font-size': 10 }));
  }

  for (const [index, series] of plot.series.entries()) {
    const stroke = colourOf(index);
    const path = series.points.map((point) => `${tidy(x(point.x))},${tidy(y(point.y))}`).join(' ');
    parts.push(element('polyline', { points: path, fill: 'none', stroke, 'stroke-width': 1.6 }));
    for (const point of series.points) {
      const [across, up] = [x(point.x), y(point.y)];
      const [from, to] = point.interval?.map((end) => y(end)) ?? [];
      if (from !== undefined && to !== undefined) {
        const caps = [from, to].map((end) => line(across - 3, end, across + 3, end, 0.55, stroke));
        parts.push(line(across, from, across, to, 0.55, stroke), ...caps);
      }
      const name = `${series.name} ${point.label ?? ''}`.trim();
      parts.push(marker(across, up, index, `${name}: ${tidy(point.y)} at ${tidy(point.x)}`));
      if (point.label) place(across, up, point.label);
    }
  }
  return { parts, height: bottom + 46 };
}

function drawBars(bars: Bars) {
  const names = bars.categories.map((name) => brief(name, 30));
  const left = 16 + Math.max(0, ...names.map(({ length }) => length)) * CHARACTER;
  const { parts, bottom: top } = legend(bars, left);
  const thickness = bars.series.length > 1 ? 11 : 18;
  const step = thickness * bars.series.length + 9;
  const bottom = top + step * names.length;
  const values = bars.series.flatMap((series) => series.values.flatMap((bar) => bar ?? []));
  const most = Math.max(1, ...values.map(({ value, interval }) => interval?.[1] ?? value));
  const x = scaleLinear([0, most], [left, WIDTH - 40]).nice();
  const ticks = x.ticks(6).filter((tick) => bars.digits > 0 || Number.isInteger(tick));
  parts.push(...ticks.map((tick) => line(x(tick), top, x(tick), bottom, 0.12)));
  for (const [row, name] of names.entries()) {
    parts.push(label(left - 8, top + step * (row + 0.5), name, 'end'));
    for (const [index, series] of bars.series.entries()) {
      const bar = series.values[row];
      if (!bar) continue;
      const y = top + step * row + 4.5 + thickness * (index + 0.5);
      const shape = { x: left, y: y - thickness / 2, width: x(bar.value) - left, height: thickness - 1 };
      parts.push(element('rect', { ...shape, fill: colourOf(index) }));
      const [from, to] = bar.interval ?? [bar.value, bar.value];
      if (bar.interval) parts.push(line(x(from), y - 0.5, x(to), y - 0.5, 0.8));
      parts.push(
        label(x(Math.max(to, bar.value)) + 4, y, bar.value.toFixed(bars.digits), 'start', { 'font-size': 10 }),
      );
    }
  }
  parts.push(line(left, top, left, bottom), ...xAxis(x, bottom, bars.x, ticks));
  return { parts, height: bottom + 46 };
}

/** A whole SVG document, with no script, style or link. In a file its ink is black. `about` is its description. */
export function chartSvg(chart: Chart, about: readonly string[] = []) {
  const { parts, height } = chart.kind === 'plot' ? drawPlot(chart) : drawBars(chart);
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: `0 0 ${WIDTH} ${height}`,
    width: WIDTH,
    height,
    role: 'img',
    'aria-label': chart.title,
    fill: 'currentColor',
    'font-family': 'Helvetica, Arial, sans-serif',
    'font-size': 12,
  };
  return element(
    'svg',
    attributes,
    [element('desc', {}, escaped([chart.title, ...about].join(' '))), ...parts].join('\n'),
  );
}
