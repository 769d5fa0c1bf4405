import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import mcp from '@troupejs/mcp';
import { allowEverything, createHarness, createWorkspace } from '@troupejs/testing';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const EVERYTHING = here('../node_modules/@modelcontextprotocol/server-everything/dist/index.js');

/** An entry for the server in `fixtures`. It logs to `log.jsonl` in the project. */
export function fixture(behaviour = {}, more = {}) {
  return {
    command: process.execPath,
    args: [here('fixtures/server.mjs'), JSON.stringify({ log: 'log.jsonl', ...behaviour })],
    ...more,
  };
}

export function withServers(
  entries,
  { scope = 'user', settings = {}, plugins = [mcp, allowEverything], ...options } = {},
) {
  const workspace = createWorkspace();
  const path = workspace.path('troupe.config.json');
  const mcpServers = Object.fromEntries(Object.entries(entries).map(([name, entry]) => [name, { entry, path, scope }]));
  return createHarness({ plugins, workspace, settings: { ...settings, mcpServers }, ...options });
}

export function logged(workspace, key) {
  const lines = workspace.exists('log.jsonl') ? workspace.read('log.jsonl').split('\n').slice(0, -1) : [];
  return lines.flatMap((line) => JSON.parse(line)[key] ?? []);
}

/** A process that has ended, and only waits for init to collect it, does not count. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const offered = (request) => request.tools.map(({ name }) => name);
export const calls = (...names) => ({ calls: names.map((name) => ({ name, input: {} })) });
