import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import '../styles/header.css';
import './evaluation.css';
import { createRoot } from 'react-dom/client';
import { messageOf } from '../../src/errors';
import { App } from './app';
import { host, setState } from './state';

void host.ready({});

const root = createRoot(document.getElementById('root') ?? document.body, {
  onUncaughtError(error) {
    setState({ failure: `It could not be drawn: ${messageOf(error)}` });
    root.render(<App />);
  },
});
root.render(<App />);
