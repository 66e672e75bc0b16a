import { createBirpc } from 'birpc';
import type * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { REQUESTS, type Failure, type HostSide, type WebviewSide } from '../../protocol';

const isRequest = (name: string): name is keyof HostSide => Object.hasOwn(REQUESTS, name);

/** Serves `handlers` to a webview. Each request is checked against its schema, and whatever it throws rejects it. */
export function connect(webview: vscode.Webview, handlers: HostSide) {
  let listening: vscode.Disposable | undefined;
  return createBirpc<WebviewSide, HostSide>(handlers, {
    post: (message) => webview.postMessage(message),
    on: (listener) => void (listening = webview.onDidReceiveMessage(listener)),
    off: () => void listening?.dispose(),
    eventNames: ['show', 'fail', 'follow', 'progress', 'compareWith', 'showSpace'],
    resolver: (name, handler) =>
      isRequest(name) ? (request: unknown) => handler(REQUESTS[name].parse(request)) : undefined,
    // An Error would cross as `{}`.
    serialize: (message: { e?: unknown }) =>
      message.e ? { ...message, e: { message: messageOf(message.e) } satisfies Failure } : message,
  });
}
