import { existsSync } from 'node:fs';
import type { Caller, ContentPart, Denial, Run } from '@troupejs/core';
import type { CommandPart } from '../contracts/index.ts';
import { inProject, inRevision } from '../files/index.ts';
import { textOf } from '../text/index.ts';
import { pathIn, shownPath } from '../tools/index.ts';

/** Runs a command's inline shell and reads its files, each through the checkpoint. A refused command ends it. */
export async function renderParts(
  parts: readonly CommandPart[],
  run: Run,
  by: Caller,
): Promise<{ readonly content: ContentPart[] } | { readonly denial: Denial }> {
  let text = '';
  const files = new Set<string>();
  for (const part of parts) {
    if (typeof part === 'string') text += part;
    else if ('file' in part) {
      text += part.written;
      const named = pathIn(run, part.file);
      // A file that the command itself names instructs as much as its text does.
      const path = part.isArgument ? named : inRevision(named, run.services.environment);
      // Much that starts with @ is a package or a person.
      if (existsSync(path)) files.add(path);
    } else {
      const result = await run.invoke('shell', { command: part.shell }, { by });
      run.signal.throwIfAborted();
      if (result.denial) return { denial: result.denial };
      text += textOf(result).trimEnd();
    }
  }
  const content: ContentPart[] = [{ type: 'text', text }];
  for (const path of files) content.push(...(await attach(path, run, by)));
  return { content };
}

async function attach(path: string, run: Run, by: Caller): Promise<ContentPart[]> {
  const { environment } = run.services;
  const own = inProject(path, environment);
  const name = shownPath(run, own) + (own === path ? '' : ` (as it is in ${environment.revision?.name})`);
  const result = await run.invoke('read', { path }, { by });
  if (!result.isError) return [{ type: 'text', text: `The command attaches ${name}:` }, ...result.content];
  run.emit({ type: 'notice', severity: 'warning', message: `${name} was not attached. ${textOf(result)}` });
  return [];
}
