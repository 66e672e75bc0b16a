import { ReactFlow, ViewportPortal, type Viewport } from '@xyflow/react';
import { useEffect, useEffectEvent, useMemo, type KeyboardEvent } from 'react';
import type { Snapshot } from '../../src/protocol';
import { IconButton } from '../controls';
import { exportGraph } from '../export/save';
import { focusGraphOnArrival, focusNode } from '../focus';
import { select, toggleParts } from '../state/actions';
import { setState, useStore } from '../state/store';
import { useSize, type Size } from '../use-size';
import { Backdrop } from './backdrop';
import { CardView, EmphasisContext, type CardNode } from './card';
import { useEmphasis } from './emphasis';
import { layOut } from './layout';
import { neighbour } from './navigation';
import { measurer } from './text';
import { byWidth, revealing, whole, ZOOM, zoomed } from './viewport';

const NODE_TYPES = { card: CardView };

export function Graph({ snapshot, onOpen }: { snapshot: Snapshot; onOpen: () => void }) {
  const [measure, pane] = useSize();
  return (
    <section
      className="graph"
      aria-label="Graph. Arrow keys move between nodes; Enter edits one; Space unfolds its parts."
      ref={measure}
    >
      {pane && <Canvas snapshot={snapshot} pane={pane} onOpen={onOpen} />}
    </section>
  );
}

function Canvas({ snapshot, pane, onOpen }: { snapshot: Snapshot; pane: Size; onOpen: () => void }) {
  const { view, checkedStages } = snapshot;
  const folded = useStore((state) => state.folded);
  const unfolded = useStore((state) => state.unfolded);
  const layout = useMemo(
    () => layOut(view, { checkedStages, folded, unfolded, paneWidth: pane.width, measure: measurer() }),
    [view, checkedStages, pane.width, folded, unfolded],
  );
  const cards = useMemo(
    () =>
      layout.cards.map((card): CardNode => {
        const { head, x, y, width, height } = card;
        return { id: head.ref, type: 'card', position: { x, y }, width, height, data: { card } };
      }),
    [layout],
  );
  const emphasis = useEmphasis(view.nodes, layout);
  const fitted = useMemo(() => byWidth(layout, pane), [layout, pane]);
  const moved = useStore((state) => state.viewport);
  const viewport = moved?.paneWidth === pane.width ? moved : fitted;
  const move = (next: Viewport | undefined) => setState({ viewport: next && { ...next, paneWidth: pane.width } });

  const reveal = useEffectEvent((ref: string) => {
    const item = layout.items.get(ref);
    const next = item && revealing(viewport, item, pane);
    if (next) move(next);
  });
  useEffect(() => reveal(emphasis.selected ?? ''), [emphasis.selected, pane.height]);
  useEffect(() => reveal(emphasis.cursor ?? ''), [emphasis.cursor]);

  useEffect(focusGraphOnArrival, []);

  const zoomBy = (factor: number) => move(zoomed(viewport, factor, pane));
  const fit = () => move(whole(layout, pane));

  function fold(ref: string) {
    toggleParts(ref);
    select(ref);
    focusNode(ref);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const item = layout.items.get((event.target as HTMLElement).dataset.ref ?? '');
    const next = item && neighbour(layout, item, event.key)?.node.ref;
    const keys: Partial<Record<string, (() => void) | undefined>> = {
      '+': () => zoomBy(1.2),
      '=': () => zoomBy(1.2),
      '-': () => zoomBy(1 / 1.2),
      '0': fit,
      ' ': item?.card.parts ? () => fold(item.card.head.ref) : undefined,
      Escape: () => select(undefined),
      Enter: item && (() => (select(item.node.ref), onOpen())),
    };
    const action = next ? () => (select(next), focusNode(next)) : keys[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <EmphasisContext value={emphasis}>
      <ReactFlow
        nodes={cards}
        nodeTypes={NODE_TYPES}
        viewport={viewport}
        onViewportChange={move}
        minZoom={ZOOM.least}
        maxZoom={ZOOM.most}
        panOnScroll
        zoomOnDoubleClick={false}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        attributionPosition="bottom-left"
        onPaneClick={({ target }) => (target as Element).closest('button, .fold') ?? select(undefined)}
        onKeyDown={onKeyDown}
      >
        <ViewportPortal>
          <Backdrop layout={layout} nodes={view.nodes} />
        </ViewportPortal>
      </ReactFlow>
      <div className="graph-tools">
        <IconButton icon="zoom-out" label="Zoom out (-)" onClick={() => zoomBy(1 / 1.2)} />
        <IconButton icon="zoom-in" label="Zoom in (+)" onClick={() => zoomBy(1.2)} />
        <IconButton icon="screen-full" label="Fit the whole graph (0)" onClick={fit} />
        <IconButton icon="screen-normal" label="Reset the view" onClick={() => move(undefined)} />
        <IconButton icon="desktop-download" label="Export the graph as SVG" onClick={exportGraph} />
      </div>
    </EmphasisContext>
  );
}
