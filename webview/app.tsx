import { Button } from './controls';
import { Graph } from './graph/graph';
import { Header } from './header/header';
import { host } from './host';
import { openForm } from './keys';
import { Notice } from './notice';
import { useStore } from './state/store';

export function App() {
  const snapshot = useStore((state) => state.snapshot);
  const failure = useStore((state) => state.failure);
  if (failure !== undefined) return <Unshowable message={failure} />;
  return (
    snapshot && (
      <div className="app">
        <Header snapshot={snapshot} />
        <main>
          <Graph snapshot={snapshot} onOpen={() => openForm(false)} />
        </main>
      </div>
    )
  );
}

export function Unshowable({ message }: { message: string }) {
  return (
    <main className="unshowable">
      <h1>This run cannot be shown</h1>
      <Notice severity="error" text={message} />
      <Button onClick={() => void host.openAsText({})}>Open as Text</Button>
    </main>
  );
}
