import { Tabs, Unshowable } from '../controls';
import { Changes } from './changes';
import { Header } from './header';
import { Runs } from './runs';
import { host, setState, useStore, type Tab } from './state';
import { Summary } from './summary';

const PANELS = { Summary, Runs, Changes };

export function App() {
  const { overview, failure, tab } = useStore();
  if (failure !== undefined)
    return <Unshowable what="evaluation" message={failure} onOpen={() => void host.openAsText({})} />;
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
