// Builds the CLI when npm installs this repository from its git URL or in a clone. pnpm runs this too, and has nothing to do.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const GUARD = 'TROUPE_PREPARING';
/** The outer npm's own switches, which would otherwise redirect the install that runs inside it. */
const OUTER_SWITCH = /^npm_config_(global|location|prefix|force|package|call)$/i;

const isWanted = process.env.npm_config_user_agent?.startsWith('npm/') && !process.env[GUARD];
// npm builds a git dependency by running itself in a clone, and with these switches that run links the clone in the
// place of the package, which is deleted a moment later.
const { _PACOTE_NO_PREPARE_: cloneOf, npm_config_global, npm_config_location, npm_config_install_links } = process.env;
const isGlobal = npm_config_global === 'true' || npm_config_location === 'global';
if (isWanted && cloneOf && isGlobal && npm_config_install_links !== 'true') {
  console.error('npm would leave a broken link in place of Troupe. Run the same command again with --install-links.');
  process.exitCode = 1;
} else if (isWanted) {
  const modules = join(import.meta.dirname, '../node_modules');
  // pnpm cannot adopt a folder that npm laid out.
  if (!existsSync(join(modules, '.modules.yaml'))) rmSync(modules, { recursive: true, force: true });
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_SWITCH.test(name)));
  const setup = join(import.meta.dirname, 'setup.js');
  const { status } = spawnSync(process.execPath, [setup], { env: { ...env, [GUARD]: '1' }, stdio: ['ignore', 2, 2] });
  process.exitCode = status ?? 1;
}
