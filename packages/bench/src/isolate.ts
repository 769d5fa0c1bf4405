import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { homedir, networkInterfaces } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';

const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

/** The folder of empty stand-ins. It is set only inside the namespaces. */
export const STAGE = process.env.BENCH_STAGE;

/** Runs this program again in new Linux namespaces, with only the variables in `env`, and gives its exit status. */
export function restartIsolated(env: Readonly<Record<string, string>>): number {
  const stage = mkdtempSync('/tmp/agent-bench-');
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const namespaces = ['--net', '--pid', '--ipc', '--mount-proc', '--fork', '--kill-child'];
  // The shell stays as process 1 and reaps orphans, so their CPU time is still counted.
  const script = ['sh', '-c', '"$@"; exit $?', 'sh', process.execPath, ...process.argv.slice(1)];
  // A signal to the process group ends the run inside, and this process stays to clean up.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
  const { status, error } = spawnSync('unshare', [...asRoot, ...namespaces, ...script], {
    stdio: ['ignore', 'inherit', 'inherit'],
    env: { ...env, PATH: SYSTEM_PATH, BENCH_STAGE: stage, BENCH_HIDE_HOME: homedir() },
  });
  rmSync(stage, { recursive: true, force: true });
  if (error) console.error(`Cannot isolate the clients: ${error.message}. Install util-linux.`);
  return status ?? 1;
}

/** The folders that Node itself needs. */
export const NODE_FOLDERS = ['.', '../lib'].map((folder) => resolve(dirname(process.execPath), folder));

/** Replaces `hide`, the home, `/run` and `/tmp` with empty folders, in which only `keep` stays visible. */
export function finishIsolation(stage: string, hide: readonly string[], keep: readonly string[]): void {
  const hasLoopback = /^\s*lo:/m.test(readFileSync('/proc/net/dev', 'utf8'));
  if (process.ppid !== 1 || Object.keys(networkInterfaces()).length > 0 || !hasLoopback) {
    throw new Error('These are not fresh namespaces, so no client runs.');
  }
  execFileSync('ip', ['link', 'set', 'lo', 'up']);
  // /tmp goes last, because the stand-ins live in it.
  const folders = [...hide, String(process.env.BENCH_HIDE_HOME), '/run', '/tmp'];
  for (const [index, folder] of folders.filter((each) => each !== '/' && existsSync(each)).entries()) {
    const standIn = join(stage, String(index));
    mkdirSync(standIn);
    for (const kept of keep.filter((each) => each.startsWith(`${folder}/`) && existsSync(each))) {
      const target = join(standIn, relative(folder, kept));
      mkdirSync(target, { recursive: true });
      execFileSync('mount', ['-n', '--bind', kept, target]);
    }
    execFileSync('mount', ['-n', '--rbind', standIn, folder]);
  }
}
