import { Button, Notice, Tabs } from '../controls';
import { Changes } from './changes';
import { Header } from './header';
import { Runs } from './runs';
import { host, setState, useStore, type Tab } from './state';
import { Summary } from './summary';

const PANELS = { Summary, Runs, Changes };

export function App() {
  const { overview, failure, tab } = useStore();
  if (failure !== undefined) {
    return (
      <main className="unshowable">
        <h1>This evaluation cannot be shown</h1>
        <Notice severity="error" text={failure} />
        <Button onClick={() => void host.openAsText({})}>Open as Text</Button>
      </main>
    );
  }
  const Panel = PANELS[tab];
  return (
    overview && (
      <div className="evaluation">
        <Header overview={overview} />
        <main>
          <Tabs
            label="View"
            tabs={Object.keys(PANELS) as Tab[]}
            value={tab}
            onChange={(next) => setState({ tab: next })}
          >
            <Panel overview={overview} />
          </Tabs>
        </main>
      </div>
    )
  );
}
