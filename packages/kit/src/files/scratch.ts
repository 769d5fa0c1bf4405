import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Scratch {
  readonly root: string;
  readonly project: string;
  readonly home: string;
}

/** An empty project and an empty home folder, for as long as `work` takes. */
export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'troupe-')));
  const [project, home] = [join(root, 'project'), join(root, 'home')];
  try {
    await Promise.all([mkdir(project), mkdir(home)]);
    return await work({ root, project, home });
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
