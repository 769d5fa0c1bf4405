import { delimiter } from 'node:path';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { Environment } from '@troupejs/core';
import { findProgram, programFolders } from '@troupejs/kit/files';
import { rgPath } from '@vscode/ripgrep';
import type { SandboxOptions } from './options.ts';

// The library keeps one state for the whole process, so it is shut down only when its last user has gone.
let users = 0;

/** Makes the library ready to wrap commands. Resolves to the way to let go of it. */
export async function acquireManager(options: SandboxOptions, environment: Environment): Promise<() => Promise<void>> {
  if (!['linux', 'darwin'].includes(process.platform)) throw new Error('It works only on Linux and macOS.');
  const { allowedDomains = [] } = options;
  const config: SandboxRuntimeConfig = {
    network: { allowedDomains: [...allowedDomains], deniedDomains: [] },
    filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
    ripgrep: { command: rgPath, args: ['--no-config'] },
    ...(process.platform === 'linux' && linuxPrograms(environment)),
  };
  // The library runs `which` from this process's PATH, outside the sandbox. Commands get the user's PATH, a copy.
  process.env.PATH = programFolders({ ...environment, env: process.env }).join(delimiter);
  SandboxManager.updateConfig(config);
  // A warning means a weaker sandbox, which is not what was asked for.
  const { errors, warnings } = await SandboxManager.checkDependenciesAsync();
  if (errors.length + warnings.length > 0) throw new Error(`${[...errors, ...warnings].join('; ')}.`);
  // This starts the proxies that filter by host. Without them a command has no network at all.
  if (allowedDomains.length > 0) await SandboxManager.initialize(config);
  users++;
  return async () => {
    if (--users === 0) await SandboxManager.reset();
  };
}

export function linuxPrograms(environment: Environment): Pick<SandboxRuntimeConfig, 'bwrapPath' | 'socatPath'> {
  const [bwrapPath, socatPath] = [findProgram('bwrap', environment), findProgram('socat', environment)];
  if (bwrapPath && socatPath) return { bwrapPath, socatPath };
  throw new Error('It needs bubblewrap and socat. Install them, for example with "apt install bubblewrap socat".');
}
