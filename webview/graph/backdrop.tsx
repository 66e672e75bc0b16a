// All of the graph but its cards: stage headings, rounds, notes and edges.
import { use, useMemo } from 'react';
import { remembered } from '../../src/remembered';
import type { NodeView } from '../../src/runs/view';
import { count } from '../../src/text';
import { Icon } from '../controls';
import { classes } from '../names';
import { toggleRound } from '../state/actions';
import { EmphasisContext } from './card';
import type { Layout } from './layout';
import { pathOf } from './routes';
import { linksOf, type Link } from './links';
import { causeOf } from './wording';

export function Backdrop({ layout, nodes }: { layout: Layout; nodes: NodeView[] }) {
  return (
    <>
      {layout.headings.map(({ stage, x, width }) => (
        <div key={stage} className="heading" style={{ left: x, width }}>
          {stage}
        </div>
      ))}
      {layout.bands.map(({ round, y, height, folded }) => {
        const cause = causeOf(nodes, round);
        const size = nodes.filter((node) => node.round === round && !node.parent).length;
        return (
          <div key={round} className="band" style={{ top: y, height, width: layout.width }}>
            <button type="button" aria-expanded={!folded} onClick={() => toggleRound(round)}>
              <Icon name={folded ? 'chevron-right' : 'chevron-down'} />
              <b>Round {round}</b>
              {cause && <span>{cause}</span>}
              {folded && <span>({count(size, 'node')})</span>}
            </button>
          </div>
        );
      })}
      {layout.notes.map(({ icon, text, x, y, width, height }) => (
        <div key={`${x} ${y}`} className="note" style={{ left: x, top: y, width, height }} title={text}>
          <Icon name={icon} />
          <span>{text}</span>
        </div>
      ))}
      <Edges layout={layout} nodes={nodes} />
    </>
  );
}

function Edges({ layout, nodes }: { layout: Layout; nodes: NodeView[] }) {
  const { selected, lit, ahead } = use(EmphasisContext);
  const links = useMemo(() => linksOf(nodes, layout), [nodes, layout]);
  const pathFor = useMemo(() => remembered((link: Link) => pathOf(link, layout)), [layout]);
  const drawn = links.flatMap((link) => {
    const ends = [link.from.node.ref, link.to.head.ref];
    const isDirect = selected !== undefined && ends.includes(selected);
    if (link.kind === 'implied' && !isDirect) return [];
    const emphasis = lit && (selected && ends.every((ref) => lit.has(ref)) ? 'lit' : 'unlit');
    return { link, emphasis, isDirect, isAhead: ahead?.has(link.to.head.ref) };
  });
  // Edges share gutters, so the lit ones go on top.
  drawn.sort(
    (a, b) => Number(a.isDirect) - Number(b.isDirect) || Number(a.emphasis === 'lit') - Number(b.emphasis === 'lit'),
  );
  return (
    <svg className="edges" width={layout.width} height={layout.height} aria-hidden>
      <marker
        id="arrow"
        viewBox="0 0 6 6"
        refX="6"
        refY="3"
        markerWidth="6"
        markerHeight="6"
        orient="auto"
        markerUnits="userSpaceOnUse"
      >
        <path d="M0,0 L6,3 L0,6 z" fill="context-stroke" />
      </marker>
      {drawn.map(({ link, emphasis, isDirect, isAhead }) => (
        <path
          key={link.id}
          d={pathFor(link)}
          className={classes('edge', link.kind, emphasis, isDirect && 'direct', isAhead && 'ahead')}
          markerEnd="url(#arrow)"
        />
      ))}
    </svg>
  );
}
