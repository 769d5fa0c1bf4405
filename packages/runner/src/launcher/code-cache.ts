import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

const CHECKSUM_BYTES = 20;
const BUILDS_KEPT = 3;

/** Keeps V8's compiled code between runs. It only saves time, so when it cannot be read or written nothing is said. */
export class CodeCache {
  private readonly folder: string | undefined;
  private readonly scripts = new Map<string, Script>();
  private isStale = false;

  /** With no `store`, nothing is kept. */
  constructor(store: string | undefined, build: string) {
    this.folder = store && join(store, `${process.version}-${process.arch}-${basename(build, '.js')}`);
  }

  compile(filename: string, source: string): Script {
    const name = basename(filename, '.js');
    const cachedData = this.read(name);
    const script = new Script(source, { filename, cachedData });
    this.isStale ||= !cachedData || script.cachedDataRejected === true;
    this.scripts.set(name, script);
    return script;
  }

  /** V8 compiles a function when it is first called, so a run that reached a new chunk has more of the others too. */
  save(): void {
    const { folder } = this;
    if (!folder || !this.isStale) return;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const [name, script] of this.scripts) write(join(folder, name), script.createCachedData());
      removeOldBuilds(dirname(folder));
    } catch {
      // The next run compiles again.
    }
  }

  private read(name: string): Buffer | undefined {
    if (!this.folder) return undefined;
    try {
      const bytes = readFileSync(join(this.folder, name));
      const code = bytes.subarray(CHECKSUM_BYTES);
      // V8 does not check for damage, and would crash on it.
      return checksum(code).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? code : undefined;
    } catch {
      return undefined;
    }
  }
}

function checksum(code: Buffer): Buffer {
  return createHash('sha1').update(code).digest();
}

function write(path: string, code: Buffer): void {
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, Buffer.concat([checksum(code), code]), { mode: 0o600 });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function removeOldBuilds(store: string): void {
  const folders = readdirSync(store).map((name) => join(store, name));
  folders.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of folders.slice(BUILDS_KEPT)) rmSync(folder, { recursive: true, force: true });
}
