import { createBirpc } from 'birpc';
import type * as vscode from 'vscode';
import type * as z from 'zod';
import { messageOf } from '../../errors';
import type { Failure } from '../../protocol';

/**
 * Serves `handlers` to a webview. Each request is checked against its schema, and whatever it throws rejects it.
 * `events` are what the host tells the page, with no reply.
 */
export function connect<Page extends object, Host extends object>(
  webview: vscode.Webview,
  handlers: Host,
  requests: Record<keyof Host, z.ZodType>,
  events: (keyof Page)[],
) {
  const schemas = new Map<string, z.ZodType>(Object.entries(requests));
  let listening: vscode.Disposable | undefined;
  return createBirpc<Page, Host>(handlers, {
    post: (message) => webview.postMessage(message),
    on: (listener) => void (listening = webview.onDidReceiveMessage(listener)),
    off: () => void listening?.dispose(),
    eventNames: events,
    resolver(name, handler) {
      const schema = schemas.get(name);
      return schema && ((request: unknown) => handler(schema.parse(request)));
    },
    // An Error would cross as `{}`.
    serialize: (message: { e?: unknown }) =>
      message.e ? { ...message, e: { message: messageOf(message.e) } satisfies Failure } : message,
  });
}
