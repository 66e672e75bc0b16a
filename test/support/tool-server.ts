import { createServer } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { buildRecord } from '../../src/operations/detection/record';

/** An MCP server on loopback. `tools` maps a name to `{run, inputSchema?, ...}`; `state.version` can be changed. */
export async function toolServer(tools, port = 0) {
  const state = { version: '1', calls: [] };
  const http = createServer(async (request, response) => {
    const server = new Server({ name: 'test-tools', version: state.version }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: Object.entries(tools).map(([name, tool]) => ({ name, inputSchema: { type: 'object' }, ...tool })),
    }));
    server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
      state.calls.push(params);
      return { content: [], structuredContent: await tools[params.name].run(params.arguments) };
    });
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await new Promise((listening) => http.listen(port, '127.0.0.1', listening));
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  return Object.assign(state, { url, close: () => void http.close().closeAllConnections() });
}

/** A detector that finds what `sightings` says: for each name, frames with a sure box, or `[frame, score]`. */
export const plantedDetector = (sightings) => ({
  object_detection: {
    run({ objects, frame_ids = Array.from({ length: 32 }, (_, index) => index + 1), box_threshold = 0.5 }) {
      const boxes = objects.flatMap((object) =>
        (sightings[object] ?? []).map((sighting) => {
          const [frame_id, score = 0.99] = [sighting].flat();
          return { frame_id, object, box: [10, 10, 50, 50], score, detector: 'planted' };
        }),
      );
      return buildRecord(
        objects,
        frame_ids,
        boxes.filter(({ frame_id, score }) => frame_ids.includes(frame_id) && score >= box_threshold),
      );
    },
  },
});
