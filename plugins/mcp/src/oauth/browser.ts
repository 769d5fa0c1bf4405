import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { TroupeError } from '@troupejs/core';
import { environmentWithoutSecrets, type CommandContext } from '@troupejs/kit/contracts';
import { errorCode, findProgram } from '@troupejs/kit/files';
import { Deadline } from '../session/deadline.ts';
import type { Browser } from './authorizer.ts';

const PATIENCE_MS = 5 * 60_000;

/** Listens on loopback for the browser's return, for as long as `use` takes. */
export async function withBrowser(
  { host, port }: { readonly host: string; readonly port: number },
  context: CommandContext,
  use: (browser: Browser) => Promise<void>,
): Promise<void> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error: unknown) => {
    throw new TroupeError(
      'port-in-use',
      `Cannot listen on port ${port} (${errorCode(error)}). Choose another with --port.`,
    );
  });
  const redirectUrl = `http://${host}:${(server.address() as AddressInfo).port}/callback`;
  const visit: Browser['visit'] = (page, state) => {
    const answer = new Promise<URLSearchParams>((resolve) => {
      server.on('request', ({ url = '' }, response) => {
        const query = URL.parse(url, redirectUrl)?.searchParams;
        const isOurs = query?.get('state') === state;
        response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain' });
        response.end(
          isOurs ? 'You can go back to the terminal.' : 'This is not the login that Troupe is waiting for.',
          () => isOurs && resolve(query),
        );
      });
    });
    open(page, context);
    return new Deadline(PATIENCE_MS, context.signal).race(answer);
  };
  try {
    await use({ redirectUrl, visit });
  } finally {
    server.close().closeAllConnections();
  }
}

function open(page: URL, { runtime, terminal }: CommandContext): void {
  terminal.stderr.write(`Log in at this address, in a browser on this machine:\n${page.href}\n`);
  const opener =
    terminal.stderr.isTTY && findProgram(process.platform === 'darwin' ? 'open' : 'xdg-open', runtime.environment);
  if (!opener) return;
  // The browser is the user's and must outlive this command. If it does not start, the address is on the screen.
  const child = spawn(opener, [page.href], {
    env: environmentWithoutSecrets(runtime),
    stdio: 'ignore',
    detached: true,
  });
  child.on('error', () => undefined).unref();
}
