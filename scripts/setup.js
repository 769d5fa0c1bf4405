// Installs and builds whatever is missing or stale. Needs only Node and npm, and prints nothing unless there is work.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const root = join(import.meta.dirname, '..');
const env = {
  ...process.env,
  PATH: [join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  CI: 'true',
  TROUPE_PREPARING: '1',
  TURBO_TELEMETRY_DISABLED: '1',
  DO_NOT_TRACK: '1',
};

/**
 * @param {string} command
 * @param {string[]} args
 */
function run(command, args) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: root, env, encoding: 'utf8' });
  if (status === 0) return;
  console.error(error?.message ?? stdout + stderr);
  console.error(`Setup stopped at "${command} ${args.join(' ')}". Fix the cause above, then run "npm run setup".`);
  process.exit(1);
}

const lockfile = readFileSync(join(root, 'pnpm-lock.yaml'), 'utf8');
const installedLockfile = join(root, 'node_modules/.installed-lock.yaml');
if (!existsSync(installedLockfile) || readFileSync(installedLockfile, 'utf8') !== lockfile) {
  const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  if (process.stderr.isTTY) console.error('Installing and building. This takes about a minute, once.');
  run('npx', ['-y', packageManager, 'install', '--frozen-lockfile']);
  writeFileSync(installedLockfile, lockfile);
}
run('turbo', ['run', 'build', '--output-logs=errors-only']);
