import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { TroupeError, type Environment } from '@troupejs/core';
import { readTextFile, troupeFolder, whileClaimed, writeAtomically } from '@troupejs/kit/files';
import { setInJson } from '@troupejs/kit/jsonc';
import { findConfigFile, USER_FILES } from './find.ts';
import { parseConfig } from './read.ts';

/** Edits the text, so that comments and layout stay, and writes it only if it reads back with no other change. */
export async function saveModel(model: string, place: Omit<Environment, 'settings'>): Promise<string> {
  const folder = troupeFolder('config', place);
  const path = findConfigFile([folder], USER_FILES) ?? join(folder, 'config.json');
  const refusal = new TroupeError(
    'config-not-saved',
    `Troupe cannot safely edit ${path}. Set "model" there to ${JSON.stringify(model)} yourself.`,
  );
  if (/\.[mc]?[jt]s$/.test(path)) throw refusal;

  return whileClaimed(path, async () => {
    const before = readTextFile(path) ?? '';
    const isJson = path.endsWith('.json') || before.trimStart().startsWith('{');
    const after = isJson ? setInJson(before, ['model'], model, { insert: true }) : inYaml(before, model);
    const wanted = { ...(await parseConfig(path, before)), model };
    if (!isDeepStrictEqual(await parseConfig(path, after).catch(() => undefined), wanted)) throw refusal;
    await writeAtomically(path, after);
    return path;
  });
}

function inYaml(text: string, model: string): string {
  const line = `model: ${JSON.stringify(model)}`;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  if (/^model:/m.test(text)) return text.replace(/^model:.*/m, () => line);
  return `${text}${text === '' || text.endsWith('\n') ? '' : newline}${line}${newline}`;
}
