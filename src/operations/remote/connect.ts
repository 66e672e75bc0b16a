import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { parseArgsStringToArgv } from 'string-argv';
import { version } from '../../../package.json';
import type { ToolServerAccess } from './server';

export function connect(
  { address, folder }: ToolServerAccess,
  options: RequestOptions,
  { onWords, onLost }: { onWords: (line: string) => void; onLost: () => void },
) {
  const client = new Client({ name: 'retac', version });
  client.onclose = onLost;
  if (/^https?:\/\//.test(address)) {
    // HTTP never closes, and a server that comes back may have forgotten the session or be another version.
    client.onerror = onLost;
    const transport = new StreamableHTTPClientTransport(new URL(address), { requestInit: { redirect: 'error' } });
    return { client, connected: client.connect(transport, options) };
  }
  // No shell is involved. The command keeps the user's environment (CUDA, Python, the hub), less the model's key.
  const [command = '', ...args] = parseArgsStringToArgv(address);
  const variables = Object.entries(process.env).flatMap(([name, value]): [string, string][] =>
    value === undefined || name.endsWith('_API_KEY') ? [] : [[name, value]],
  );
  const transport = new StdioClientTransport({
    command,
    args,
    cwd: folder,
    env: Object.fromEntries(variables),
    stderr: 'pipe',
  });
  transport.stderr?.on('data', (chunk: Buffer) => onWords(chunk.toString().trim().split('\n').at(-1) ?? ''));
  return { client, connected: client.connect(transport, options) };
}
