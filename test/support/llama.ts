import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createWorkspace, MOCK_KEY, onCleanUp } from '@troupejs/testing';
import { cleanEnvironment } from './cli.ts';
import { scriptedWeights } from './scripted-weights.ts';

const INSTALLED = fileURLToPath(new URL('../../.tools/llama/bin/llama-server', import.meta.url));

/**
 * llama.cpp's own server on a loopback port, with a model that follows a script, and gives its origin. It proves that
 * a provider speaks the protocol, and says nothing about prompts. One byte of prompt is one token.
 */
export function startLlama(calls: Parameters<typeof scriptedWeights>[0], answer: string, context = 65_536) {
  const workspace = createWorkspace({ 'model.gguf': scriptedWeights(calls, answer) });
  const flags = ['--host', '127.0.0.1', '--port', '0', '--jinja', '--offline', '-np', '1', '-t', '1', '--temp', '0'];
  const server = spawn(
    existsSync(INSTALLED) ? INSTALLED : 'llama-server',
    ['-m', workspace.path('model.gguf'), '-c', String(context), '--api-key', MOCK_KEY, ...flags],
    { env: cleanEnvironment(workspace), stdio: ['ignore', 'ignore', 'pipe'] },
  );
  onCleanUp(() => void server.kill('SIGKILL'));
  return new Promise<string>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (data) => {
      log = (log + data).slice(-4000);
      const origin = /server is listening on (http\S+)\s/.exec(log)?.[1];
      if (origin) resolve(origin);
    });
    server.on('error', () =>
      reject(new Error('There is no llama-server on the PATH. Run .ci/run once to install it.')),
    );
    server.on('close', () => reject(new Error(`llama-server ended:\n${log}`)));
  });
}
