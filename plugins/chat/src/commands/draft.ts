import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TroupeError } from '@troupejs/core';
import { environmentWithoutSecrets } from '@troupejs/kit/contracts';
import { readTextFile } from '@troupejs/kit/files';
import type { Chat } from '../chat.ts';

export async function searchHistory({ composer, dialogs, tab }: Chat): Promise<void> {
  const items = [...new Set(composer.earlier.toReversed())].map((value) => ({ value }));
  if (items.length === 0) return tab.transcript.tell('info', 'You have sent nothing in this project yet.');
  const picked = await dialogs.choose('History', items, { isSearch: true });
  if (picked !== undefined) composer.giveBack([picked]);
}

export async function editDraft({ runtime, composer, screen, theme }: Chat): Promise<void> {
  const { VISUAL, EDITOR } = runtime.environment.env;
  const editor = VISUAL || EDITOR;
  if (!editor)
    throw new TroupeError('no-editor', 'No editor is set. Set EDITOR, to "vim" or "code --wait" for example.');
  const folder = await mkdtemp(join(tmpdir(), 'troupe-draft-'));
  const path = join(folder, 'message.md');
  try {
    await writeFile(path, composer.wholeText);
    // The variable is a command line, as it is to git, and the path is its argument.
    const options = { stdio: 'inherit', env: environmentWithoutSecrets(runtime) } as const;
    const [code] = await screen.lend(() =>
      once(spawn('/bin/sh', ['-c', `${editor} "$1"`, 'sh', path], options), 'exit'),
    );
    if (code !== 0)
      throw new TroupeError('editor-failed', `"${editor}" ended with an error, so the draft is as it was.`);
    composer.setText(theme.plain(readTextFile(path) ?? '').trimEnd());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
