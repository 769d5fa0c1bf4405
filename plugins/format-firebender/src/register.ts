import { readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { TroupeError, type Environment, type FileChange } from '@troupejs/core';
import { readTextFile, resolvePath } from '@troupejs/kit/files';
import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';

/** Lists an agent in `firebender.json`, and leaves the rest of that file as it is. */
export function register(agent: string, folder: string, { home }: Environment): FileChange | undefined {
  const isProjects = basename(folder) === '.firebender' && folder !== join(home, '.firebender');
  const base = isProjects ? dirname(folder) : folder;
  const path = join(base, 'firebender.json');
  const text = readTextFile(path);
  const json = text?.trim() ? text : '{}\n';

  const errors: ParseError[] = [];
  const config: unknown = parse(json, errors, { allowTrailingComma: true });
  const { agents } = Object(config) as { agents?: unknown };
  if (errors.length > 0 || Array.isArray(config) || typeof config !== 'object' || !Array.isArray(agents ?? [])) {
    throw new TroupeError(
      'bad-config',
      `${path} must be a JSON object whose "agents" is a list. Correct it, then try again.`,
    );
  }
  const listed = (agents ?? []) as unknown[];
  if (listed.some((entry) => typeof entry === 'string' && resolvePath(entry, base, home) === agent)) return undefined;

  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  const entry = relative(base, agent);
  const edits = agents
    ? modify(json, ['agents', -1], entry, { formattingOptions })
    : modify(json, ['agents'], [entry], { formattingOptions });
  // Reading as text dropped any byte-order mark.
  const before = text === undefined ? undefined : readFileSync(path, 'utf8');
  return { path, before, after: (before?.startsWith('\uFEFF') ? '\uFEFF' : '') + applyEdits(json, edits) };
}
