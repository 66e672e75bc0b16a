// The graph for print: dark on white whatever the theme, with nothing selected.
import type { RunView } from '../../src/runs/view';
import { spellAnswer } from '../../src/runs/wording';
import { element } from '../../src/svg';
import { brief } from '../../src/text';
import { layOut, LINE, type Card, type Item, type LayoutOptions } from '../graph/layout';
import { pathOf } from '../graph/routes';
import { linksOf } from '../graph/links';
import { markOf, MARKS } from '../graph/marks';
import { shortened, wrap, type Measure } from '../graph/text';
import { asideOf, causeOf, rowNameOf, titleOf } from '../graph/wording';
import { svgOf, text } from './svg';

const [INK, QUIET, RULE] = ['#1b1e23', '#596070', '#c5cad3'];
const TONES = {
  good: { colour: '#2b7d33', sign: 'M-2.6,0.2 l1.8,1.9 l3.4,-4' },
  doubt: { colour: '#a06d00', sign: 'M0,-3 v3.4 m0,2.4 v0.2' },
  bad: { colour: '#c62828', sign: 'M-2.2,-2.2 l4.4,4.4 m0,-4.4 l-4.4,4.4' },
};
const EDGES = {
  plain: { stroke: '#7b8290' },
  fault: { stroke: TONES.bad.colour },
  recovery: { stroke: TONES.doubt.colour, 'stroke-dasharray': '5 3' },
};
const WIDTH = 1100;

export function graphSvg(view: RunView, options: Omit<LayoutOptions, 'paneWidth'>) {
  const { measure } = options;
  const layout = layOut(view, { ...options, paneWidth: WIDTH, forPrint: true });
  const { headings, bands, notes, cards } = layout;
  const width = Math.max(...headings.map((heading) => heading.x + heading.width), 300) + 14;
  const { result, madeBy, status } = view.branch;
  const outcome = `${result ? `Answer: ${spellAnswer(result.answer, view.choices)}, ` : ''}${status} (${madeBy})`;
  const caption = [...wrap(view.question, width - 28, 3, measure), outcome];
  const top = 12 + caption.length * LINE;
  const size = { width, height: top + layout.height };

  const graph = [
    ...headings.map(({ stage, x, width }) =>
      text(stage.toUpperCase(), {
        x: x + width / 2,
        y: 18,
        fill: QUIET,
        'font-size': 11,
        'text-anchor': 'middle',
        'font-weight': 'bold',
      }),
    ),
    ...bands.flatMap(({ round, y }) => [
      element('path', { d: `M14,${y} H${width - 14}`, stroke: RULE }),
      text(`Round ${round} ${causeOf(view.nodes, round)}`, { x: 14, y: y + 19 }, `Round ${round}`.length),
    ]),
    ...notes.flatMap(({ x, y, width, height, text: words }) => [
      element('rect', { x, y, width, height, rx: 5, fill: 'none', stroke: RULE, 'stroke-dasharray': '3 2' }),
      ...wrap(words, width - 34, 3, measure).map((line, index) =>
        text(line, { x: x + 7, y: y + LINE * (index + 1), fill: QUIET }),
      ),
    ]),
    ...linksOf(view.nodes, layout).flatMap((link) =>
      link.kind === 'implied'
        ? []
        : element('path', {
            d: pathOf(link, layout),
            fill: 'none',
            ...EDGES[link.kind],
            'marker-end': `url(#${link.kind})`,
          }),
    ),
    ...cards.map((card) => cardOf(card, measure)),
  ];
  const arrows = Object.entries(EDGES).map(([id, { stroke }]) =>
    element(
      'marker',
      { id, refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: 'auto' },
      element('path', { d: 'M0,0 L6,3 L0,6 z', fill: stroke }),
    ),
  );
  return svgOf(size, view.question, [
    element('defs', {}, ...arrows),
    element('rect', { ...size, fill: '#fff' }),
    ...caption.map((line, index) =>
      text(line, { x: 14, y: 6 + LINE * (index + 1), fill: INK }, line === outcome ? line.length : 0),
    ),
    element('g', { transform: `translate(0 ${top})`, fill: INK }, graph.join('\n')),
  ]);
}

function cardOf({ head, items, x, y, width, height }: Card, measure: Measure) {
  const mark = markOf(head);
  const badge = items.some(({ node }) => node.state === 'edited') ? 'edited' : mark;
  const isBad = head.tone === 'bad' || mark === 'failed';
  const isDoubt = head.kind === 'recovery' || (head.kind === 'check' && head.tone === 'doubt');
  const [stroke, fill] = isBad
    ? [TONES.bad.colour, '#fdf0ef']
    : isDoubt
      ? [TONES.doubt.colour, '#fdf7e6']
      : ['#9aa1ad', '#f6f7f9'];
  return element(
    'g',
    {},
    element('rect', {
      x,
      y,
      width,
      height,
      rx: 5,
      fill,
      stroke,
      'stroke-dasharray': mark === 'replaced' ? '4 2' : undefined,
    }),
    ...items.slice(1, 2).map((row) => element('path', { d: `M${x},${row.y} h${width}`, stroke: RULE })),
    ...items.flatMap((item) => itemOf(item, measure)),
    badge
      ? text(MARKS[badge].text, { x: x + width - 4, y: y - 3, fill: QUIET, 'font-size': 9, 'text-anchor': 'end' })
      : '',
  );
}

function itemOf({ node, card, lines, x, y, width }: Item, measure: Measure) {
  const summary = node.error ?? node.summary;
  const tone = node.tone && TONES[node.tone];
  const isHead = node === card.head;
  const place = { transform: `translate(${x + 13} ${y + 11})` };
  const icon = tone
    ? element(
        'g',
        { ...place, fill: 'none', stroke: tone.colour, 'stroke-linecap': 'round' },
        element('circle', { r: 5.5 }),
        element('path', { d: tone.sign }),
      )
    : element('circle', { ...place, r: isHead ? 3 : 1.5, fill: QUIET });
  if (!isHead) {
    const name = rowNameOf(node);
    const wrapped = wrap(`${name} ${summary}`, width - 32, lines, measure);
    return [
      icon,
      ...wrapped.map((line, index) =>
        text(line, { x: x + 24, y: y + LINE * (index + 1) }, index === 0 ? name.length : 0),
      ),
    ];
  }
  // Bold is about a tenth wider.
  const fits = (words: string) => 1.1 * measure(words) <= width - 28;
  const name = fits(titleOf(node)) ? titleOf(node) : shortened(brief(titleOf(node)), fits);
  const aside = lines === 0 && 1.1 * measure(name) + measure(asideOf(node)) < width - 34 ? asideOf(node) : '';
  return [
    icon,
    text(name, { x: x + 24, y: y + LINE }, name.length),
    aside && text(aside, { x: x + width - 6, y: y + LINE, fill: QUIET, 'font-size': 11, 'text-anchor': 'end' }),
    ...(lines === 0 ? [] : wrap(summary, width - 13, lines, measure)).map((line, index) =>
      text(line, { x: x + 7, y: y + 20 + LINE * (index + 1) }),
    ),
  ];
}
