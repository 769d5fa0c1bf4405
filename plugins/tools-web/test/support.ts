import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { allowEverything, call, createHarness, onCleanUp, type HarnessOptions } from '@troupejs/testing';

/** A loopback server that lasts for one test. */
export async function serve(respond: RequestListener) {
  const requests: { url?: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      requests.push({ url: request.url, headers: request.headers, body });
      respond(request, response);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanUp(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests };
}

export async function use(tool: string, input: object, options: HarnessOptions) {
  const plugins = [...options.plugins, allowEverything];
  const harness = createHarness({ ...options, plugins, script: [call(tool, input), 'Done.'] });
  const record = await harness.run();
  return { ...record, ...record.results[0]!, workspace: harness.workspace };
}
