import { readFile } from 'node:fs/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import pLimit from 'p-limit';
import * as z from 'zod';
import { rootCause } from '../../errors';
import { brief } from '../../text';
import type { OperationContext } from '../operation';
import { Catalogue, TRANSFER } from './catalogue';

const Reply = z.object({
  isError: z.boolean().optional(),
  structuredContent: z.unknown().optional(),
  content: z.array(z.object({ text: z.string().optional() })).default([]),
});
const Missing = z.object({ digests: z.array(z.string()) });

export interface ToolServerAccess {
  /** A URL or a command line. It comes from the user, never from a run file or an untrusted workspace. */
  address: string;
  /** Where a command runs. */
  folder: string;
  /** How long the server may stay silent. Each progress notification starts it again. */
  timeoutSeconds?: number | undefined;
}

/** The user's MCP server. It is contacted, or started, on first need, and again after it was lost. */
export class ToolServer {
  private session: Promise<{ client: Client; catalogue: Catalogue }> | undefined;
  /** The last is the session's. An earlier one may still have a call in flight. */
  private readonly clients: Client[] = [];
  private lastWords = '';
  // Steps that run together take turns to send frames, so that each frame travels once.
  private readonly sending = pLimit(1);

  constructor(private readonly access: ToolServerAccess) {}

  private options(signal: AbortSignal | undefined) {
    return { signal, timeout: (this.access.timeoutSeconds ?? 300) * 1000, resetTimeoutOnProgress: true };
  }

  async catalogue(signal?: AbortSignal) {
    return (await (this.session ??= this.connect(signal))).catalogue;
  }

  private async connect(signal: AbortSignal | undefined) {
    const { connect } = await import('./connect');
    const options = this.options(signal);
    const { client, connected } = connect(this.access, options, {
      onWords: (words) => (this.lastWords = words),
      onLost: () => {
        if (this.clients.at(-1) === client) this.session = undefined;
      },
    });
    this.clients.push(client);
    await connected;
    const tools = [];
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ cursor }, options);
      tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor !== undefined && tools.length < 1000);
    return { client, catalogue: Catalogue.parse({ ...client.getServerVersion(), tools }) };
  }

  /** `withFrames`: the tool has a `frames` parameter, which is given these frames by digest. */
  async call(name: string, args: object, withFrames: boolean, context: OperationContext) {
    if (!withFrames) return this.request(name, args, context);
    await this.sending(() => this.sendFrames(context));
    const frames = context.frames.map(({ id, time, width, height, digest }) => ({ id, time, width, height, digest }));
    return this.request(name, { ...args, frames }, context);
  }

  private async sendFrames(context: OperationContext) {
    const digests = [...new Set(context.frames.map(({ digest }) => digest))];
    const missing = Missing.parse(await this.request(TRANSFER.missing, { digests }, context)).digests;
    // The server may ask only for frames that it was offered.
    const wanted = digests.filter((digest) => missing.includes(digest));
    for (const [done, digest] of wanted.entries()) {
      context.report({ message: 'Sending frames to the tool server', done, total: wanted.length });
      await this.request(
        TRANSFER.put,
        { digest, jpeg: await readFile(context.store.blobPath(digest), 'base64') },
        context,
      );
    }
  }

  private async request(name: string, args: object, { signal, report }: OperationContext): Promise<unknown> {
    const { client } = await (this.session ??= this.connect(signal));
    // Not `callTool`: its own check of the result would not name the field at fault as ours does.
    const reply = await client.request({ method: 'tools/call', params: { name, arguments: { ...args } } }, Reply, {
      ...this.options(signal),
      onprogress: ({ progress, total }) =>
        report({ message: `Running ${name} on the tool server`, done: progress, total }),
    });
    const text = reply.content.map((part) => part.text ?? '').join('');
    if (reply.isError) throw new Error(text);
    if (reply.structuredContent !== undefined) return reply.structuredContent;
    try {
      return JSON.parse(text);
    } catch {
      return { text };
    }
  }

  /** What went wrong, with a command's last line of errors, and without the address, which may hold a token. */
  describe(error: unknown) {
    const words = [rootCause(error), this.lastWords].filter(Boolean).join(': ');
    return brief(words.replaceAll(this.access.address, 'the server'), 300);
  }

  async close() {
    this.session = undefined;
    await Promise.all(this.clients.splice(0).map((client) => client.close()));
  }
}
