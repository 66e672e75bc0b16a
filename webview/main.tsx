import '@vscode/codicons/dist/codicon.css';
import '@xyflow/react/dist/base.css';
import './styles/index.css';
import { createRoot } from 'react-dom/client';
import { messageOf } from '../src/errors';
import { App, Unshown } from './app';
import { listenForKeys } from './keys';
import { listenForLabelKeys } from './labels/keys';
import { startSync } from './state/sync';

startSync();
listenForKeys();
listenForLabelKeys();

const root = createRoot(document.getElementById('root') ?? document.body, {
  onUncaughtError: (error) => root.render(<Unshown message={`It could not be drawn: ${messageOf(error)}`} />),
});
root.render(<App />);
