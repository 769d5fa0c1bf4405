import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import type { Trust, TrustRequest } from '@troupejs/kit/contracts';
import { readTextFile, troupeFolder, whileClaimed, writeAtomically } from '@troupejs/kit/files';

const VERSION = 1;

interface TrustFile {
  readonly version: typeof VERSION;
  readonly project: string;
  /** The summary of each approved request, by its fingerprint. */
  readonly approved: Readonly<Record<string, string>>;
}

/** What the user has approved in one project. It is kept outside the project, under the project's real path. */
export class ProjectTrust implements Trust {
  private readonly waiting = new Map<string, TrustRequest>();
  private stored: TrustFile['approved'] | undefined;

  constructor(
    private readonly place: Omit<Environment, 'settings'>,
    private readonly trustsAll: boolean,
  ) {}

  allows(request: TrustRequest): boolean {
    if (this.trustsAll) return true;
    const fingerprint = this.fingerprint(request);
    if (fingerprint in this.approved()) return true;
    this.waiting.set(fingerprint, request);
    return false;
  }

  held(): readonly TrustRequest[] {
    return [...this.waiting.values()];
  }

  approved(): TrustFile['approved'] {
    return (this.stored ??= this.read());
  }

  async approve(requests: readonly TrustRequest[]): Promise<void> {
    const added = Object.fromEntries(requests.map((request) => [this.fingerprint(request), request.summary]));
    this.stored = await whileClaimed(this.path, async () => {
      const file: TrustFile = {
        version: VERSION,
        project: this.place.projectRoot,
        approved: { ...this.read(), ...added },
      };
      await writeAtomically(this.path, `${JSON.stringify(file, null, 2)}\n`, { private: true });
      return file.approved;
    });
    for (const fingerprint of Object.keys(added)) this.waiting.delete(fingerprint);
  }

  async revoke(): Promise<void> {
    await whileClaimed(this.path, () => rm(this.path, { force: true }));
    this.stored = {};
  }

  private get path(): string {
    return join(troupeFolder('state', this.place), 'trust', `${sha256(this.place.projectRoot)}.json`);
  }

  private fingerprint({ path, summary, content }: TrustRequest): string {
    return sha256(JSON.stringify([relative(this.place.projectRoot, path), summary, content]));
  }

  private read(): TrustFile['approved'] {
    const text = readTextFile(this.path);
    if (text === undefined) return {};
    try {
      const { version, approved } = JSON.parse(text) as TrustFile;
      if (version === VERSION) return { ...approved };
    } catch (cause) {
      throw new TroupeError('bad-trust', `${this.path} is damaged. Delete it, and run "troupe trust".`, { cause });
    }
    throw new TroupeError('bad-trust', `${this.path} was written by a newer Troupe. Update Troupe, or delete it.`);
  }
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
