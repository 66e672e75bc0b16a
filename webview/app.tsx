import type { Snapshot } from '../src/protocol';
import { IconButton, Tabs, Unshowable } from './controls';
import { Compare } from './dock/compare';
import { Verdicts } from './dock/verdicts';
import { Frames } from './frames/frames';
import { Graph } from './graph/graph';
import { Sampling } from './graph/sampling';
import { Header } from './header/header';
import { useSize } from './use-size';
import { host } from './host';
import { Inspector } from './inspector/inspector';
import { Pending } from './inspector/pending';
import { openForm } from './keys';
import { Labels } from './labels/list';
import { QueueHeader } from './labels/queue-header';
import { classes } from './names';
import { Sash } from './sash';
import { Space } from './space/space';
import { useRehearsed } from './state/rehearsed';
import { setState, useStore, type DockTab } from './state/store';

/** Below this width the inspector is a tab under the graph. */
const NARROW = 860;

export function App() {
  const snapshot = useStore((state) => state.snapshot);
  const failure = useStore((state) => state.failure);
  if (failure !== undefined) return <Unshown message={failure} />;
  return snapshot && <Run snapshot={snapshot} />;
}

function Run({ snapshot }: { snapshot: Snapshot }) {
  const [measure, size = { width: innerWidth, height: innerHeight }] = useSize();
  const isNarrow = size.width < NARROW;
  const { annotation, queue, prelude } = snapshot;
  const rehearsed = useRehearsed(snapshot);
  const usualDock = Math.round(size.height * (hasSpace(snapshot) ? 0.5 : isNarrow ? 0.44 : 0.34));
  const dockHeight = useStore((state) => state.dockHeight) ?? usualDock;
  const isRaised = dockHeight >= size.height - 160;
  const inspectorWidth = useStore((state) => state.inspectorWidth) ?? (size.width > 1400 ? 350 : 310);
  const panes = { '--dock': `${dockHeight}px`, '--inspector': `${inspectorWidth}px` };
  return (
    <div className={classes('app', isNarrow && 'narrow')} ref={measure}>
      {annotation && queue ? <QueueHeader {...{ snapshot, annotation, queue }} /> : <Header snapshot={snapshot} />}
      <main style={panes as object}>
        {prelude ? <Sampling {...prelude} /> : <Graph snapshot={rehearsed} onOpen={() => openForm(isNarrow)} />}
        {!isNarrow && (
          <section className="side" aria-label="Inspector">
            <Inspector snapshot={snapshot} />
            {!queue && <Pending snapshot={snapshot} />}
            <Sash
              label="Inspector width"
              edge="left"
              size={inspectorWidth}
              most={size.width - 200}
              onResize={(width) => setState({ inspectorWidth: width })}
            />
          </section>
        )}
        <section className="dock" aria-label="Frames and verdicts">
          <Dock snapshot={snapshot} rehearsed={rehearsed} isNarrow={isNarrow} />
          <IconButton
            icon={isRaised ? 'chevron-down' : 'chevron-up'}
            label={isRaised ? 'Restore the panel' : 'Maximize the panel'}
            onClick={() => setState({ dockHeight: isRaised ? undefined : size.height - 160 })}
          />
          <Sash
            label="Panel height"
            edge="top"
            size={dockHeight}
            most={size.height - 160}
            onResize={(height) => setState({ dockHeight: height })}
          />
        </section>
        {isNarrow && !queue && <Pending snapshot={snapshot} />}
      </main>
    </div>
  );
}

const hasSpace = ({ view }: Snapshot) => view.nodes.some(({ figure }) => figure);

const PANELS = { Frames, '3D': Space, Inspector, Verdicts, Labels, Compare };

function Dock({ snapshot, rehearsed, isNarrow }: { snapshot: Snapshot; rehearsed: Snapshot; isNarrow: boolean }) {
  const chosen = useStore((state) => state.dockTab);
  const isComparing = useStore((state) => state.rival !== undefined);
  const { annotation } = snapshot;
  const offered = {
    Frames: true,
    '3D': hasSpace(snapshot),
    Inspector: isNarrow,
    Verdicts: !annotation?.blind,
    Labels: annotation !== undefined,
    Compare: isComparing,
  };
  const tabs = (Object.keys(PANELS) as DockTab[]).filter((tab) => offered[tab]);
  const tab = offered[chosen] ? chosen : 'Frames';
  const Panel = PANELS[tab];
  return (
    <Tabs label="Panel" tabs={tabs} value={tab} onChange={(dockTab) => setState({ dockTab })}>
      <Panel snapshot={tab === 'Frames' || tab === '3D' ? rehearsed : snapshot} />
    </Tabs>
  );
}

export const Unshown = ({ message }: { message: string }) => (
  <Unshowable what="run" message={message} onOpen={() => void host.openAsText({})} />
);
