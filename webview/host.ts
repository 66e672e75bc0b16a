import { createBirpc } from 'birpc';
import type { Failure, HostSide, WebviewSide } from '../src/protocol';

export const vscode = acquireVsCodeApi();

/** What the host may call. `main` fills it in before it says that the page is ready. */
export const listeners: Partial<WebviewSide> = {};

export const host = createBirpc<HostSide, Partial<WebviewSide>>(listeners, {
  post: (message) => vscode.postMessage(message),
  on: (listener) => window.addEventListener('message', ({ data }) => listener(data)),
  // A recompute takes as long as its model does.
  timeout: -1,
});

export const reasonOf = (failure: unknown) => (failure as Failure).message;
