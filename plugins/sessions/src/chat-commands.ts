import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { TroupeError } from '@troupejs/core';
import { maskSecrets, shortId, type ChatCommandContext } from '@troupejs/kit/contracts';
import { displayPath, resolvePath } from '@troupejs/kit/files';
import { oneLine, plainText } from '@troupejs/kit/text';
import { asMarkdown } from './markdown.ts';
import { saveName } from './names.ts';
import { sessionPath } from './place.ts';
import { readSession } from './read.ts';
import { transcriptOf } from './transcript.ts';

export async function rename(context: ChatCommandContext): Promise<void> {
  const { runtime, dialog, argument } = context;
  const { id } = savedFile(context);
  const name = oneLine(maskSecrets(runtime, argument || ((await dialog.text('A name for this conversation')) ?? '')));
  if (!name) return;
  await saveName(id, name, runtime.environment);
  dialog.say(`This conversation is now "${name}".`);
}

export async function exportFile(context: ChatCommandContext): Promise<void> {
  const {
    runtime: { environment },
    dialog,
    argument,
  } = context;
  const { id, path: saved } = savedFile(context);
  const given = argument.trim().replace(/^(["'])(.*)\1$/, '$2');
  const path = resolvePath(given || `troupe-${shortId(id)}.md`, environment.cwd, environment.home);
  const shown = displayPath(path, environment);
  if (existsSync(path) && !(await dialog.confirm(`${shown} exists. Replace it?`))) return;
  const { records, warnings } = readSession(saved);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `${plainText(asMarkdown(transcriptOf(records, id)))}\n`);
  dialog.say([...warnings, `Exported to ${shown}.`].join('\n'));
}

function savedFile({ chat, runtime }: ChatCommandContext): { readonly id: string; readonly path: string } {
  const id = chat?.conversation.id;
  const path = id && sessionPath(id, runtime.environment);
  if (id && path && existsSync(path)) return { id, path };
  throw new TroupeError('no-session', 'Nothing has been said yet. Send a message first.');
}
