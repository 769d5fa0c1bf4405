import { readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { TroupeError, type Environment, type FileChange } from '@troupejs/core';
import { readTextFile, resolvePath } from '@troupejs/kit/files';
import { parseJson, setInJson } from '@troupejs/kit/jsonc';

/** Lists an agent in `firebender.json`, and leaves the rest of that file as it is. */
export function register(agent: string, folder: string, { home }: Environment): FileChange | undefined {
  const isProjects = basename(folder) === '.firebender' && folder !== join(home, '.firebender');
  const base = isProjects ? dirname(folder) : folder;
  const path = join(base, 'firebender.json');
  const text = readTextFile(path);
  const { data, problem } = parseJson(text ?? '', false);
  const agents = data?.children?.get('agents')?.value;
  if (problem || !Array.isArray(agents ?? [])) {
    throw new TroupeError(
      'bad-config',
      `${path} must be a JSON object whose "agents" is a list. Correct it, then try again.`,
    );
  }
  const listed = (agents ?? []) as unknown[];
  if (listed.some((entry) => typeof entry === 'string' && resolvePath(entry, base, home) === agent)) return undefined;

  const entry = relative(base, agent);
  const after = agents ? setInJson(text ?? '', ['agents', -1], entry) : setInJson(text ?? '', ['agents'], [entry]);
  // Reading as text dropped any byte-order mark.
  const before = text === undefined ? undefined : readFileSync(path, 'utf8');
  return { path, before, after: (before?.startsWith('\uFEFF') ? '\uFEFF' : '') + after };
}
