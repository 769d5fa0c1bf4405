import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from './clients.ts';
import type { Sample } from './workloads/workload.ts';

const TROUPE = '@troupejs/cli';

/** Installs a peer that is missing. Troupe is packed and installed afresh, so that it is measured as users get it. */
export function install({ name, install: folder, package: wanted }: Client, repository: string): void {
  if (!folder || !wanted || (wanted !== TROUPE && existsSync(join(folder, 'node_modules', wanted)))) return;
  console.error(`Installing ${name} in ${folder}`);
  mkdirSync(folder, { recursive: true });
  const source = wanted === TROUPE ? pack(repository, folder) : wanted;
  // No script of a peer runs outside the isolation.
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline', '--prefix', folder];
  execFileSync('npm', ['install', ...flags, ...(source === wanted ? [] : ['--no-save']), source], { stdio: 'pipe' });
  if (source !== wanted) rmSync(source);
}

function pack(repository: string, folder: string): string {
  const tarball = join(folder, 'troupe.tgz');
  rmSync(join(folder, 'node_modules', TROUPE), { recursive: true, force: true });
  execFileSync(join(repository, 'node_modules/.bin/pnpm'), ['pack', '--out', tarball], {
    cwd: join(repository, 'packages/cli'),
  });
  return tarball;
}

export function describeInstall(folder: string, name: string | undefined): Sample {
  const manifest = join(folder, name ? `node_modules/${name}` : '', 'package.json');
  const { version = '?' } = existsSync(manifest)
    ? (JSON.parse(readFileSync(manifest, 'utf8')) as { version?: string })
    : {};
  return {
    version,
    'on disk MiB': Number.parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }), 10) / 1024,
  };
}
