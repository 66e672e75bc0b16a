import { once } from 'node:events';
import { createServer } from 'node:http';

/** An HTTP server on a free port of this machine. */
export async function loopbackServer(respond = (_, response) => response.end()) {
  const server = createServer(respond);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const close = () =>
    new Promise((closed) => {
      server.close(() => closed()).closeAllConnections();
    });
  return { port, origin: `http://127.0.0.1:${port}`, close };
}

export async function freePort() {
  const { port, close } = await loopbackServer();
  await close();
  return port;
}
