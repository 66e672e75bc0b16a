// Any page's line to the extension host.
import { createBirpc } from 'birpc';
import type { Failure } from '../src/protocol';

export const vscode = acquireVsCodeApi();

/** `listeners` are what the host may call. */
export const connectTo = <Host extends object, Page extends object>(listeners: Page) =>
  createBirpc<Host, Page>(listeners, {
    post: (message) => vscode.postMessage(message),
    on: (listener) => window.addEventListener('message', ({ data }) => listener(data)),
    // A recompute takes as long as its model does.
    timeout: -1,
  });

export const reasonOf = (failure: unknown) => (failure as Failure).message;
