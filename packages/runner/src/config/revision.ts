import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime, TroupeError, type Environment, type Runtime } from '@troupejs/core';
import { checkOut } from '@troupejs/kit/git';

type Place = Omit<Environment, 'settings'>;

/** Opens a runtime whose set-up comes from a revision. The files of that revision last until it is closed. */
export async function openAtRevision(
  name: string,
  place: Place,
  open: (place: Place) => Promise<Runtime>,
): Promise<Runtime> {
  if (name.trim() === '')
    throw new TroupeError('usage', '--config-ref is empty. Give a revision, such as origin/main.');
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'troupe-revision-')));
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', remove);
  try {
    const root = join(folder, 'project');
    await mkdir(root);
    await checkOut(name, root, createRuntime({ ...place, settings: {} }, []));
    const runtime = await open({ ...place, revision: { name, root } });
    // Not as a conversation closes, since the hooks for the end of a session still need their scripts then.
    return { ...runtime, close: () => runtime.close().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}
