import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import type { TrustRequest } from '@troupejs/kit/contracts';
import { readTextFile, troupeFolder, writeAtomically } from '@troupejs/kit/files';

const HEADER = 'version 1';

/** The requests for trust that the chat does not bring up at its start. One that changes is brought up again. */
export class Declined {
  private readonly path: string;
  private readonly digests: Set<string>;

  constructor(environment: Environment) {
    this.path = join(troupeFolder('state', environment), 'declined', `${digestOf(environment.projectRoot)}.txt`);
    // All that is lost with a file of another version is that the question is put once more.
    const [header, ...digests] = readTextFile(this.path)?.trim().split('\n') ?? [];
    this.digests = new Set(header === HEADER ? digests : []);
  }

  has({ path, summary, content }: TrustRequest): boolean {
    return this.digests.has(digestOf([path, summary, content]));
  }

  async add(requests: readonly TrustRequest[]): Promise<void> {
    for (const { path, summary, content } of requests) this.digests.add(digestOf([path, summary, content]));
    await writeAtomically(this.path, `${[HEADER, ...this.digests].join('\n')}\n`, { private: true });
  }
}

function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
