import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { findProgram, foldersUpToRoot, isProjects } from '@troupejs/kit/files';

/** How to start a server for TypeScript. One that `isHarmless` runs nothing of the project's. */
export interface TypescriptServer {
  readonly command: readonly string[];
  readonly program: string;
  readonly initialization: Readonly<Record<string, unknown>>;
  readonly isHarmless: boolean;
}

const OLDER = ['typescript-language-server', '--stdio'];
const OWN_FLAGS = ['--lsp', '--stdio'];

const NO_DOWNLOADS = { disableAutomaticTypeAcquisition: true };
export const TYPESCRIPT_SETTINGS = { 'js/ts': NO_DOWNLOADS, typescript: NO_DOWNLOADS };

/** `compiler` is a `tsserver.js`. Without one, the older server would load the project's own. */
export function typescriptInitialization(compiler?: string): Record<string, unknown> {
  return {
    // Either server would otherwise download type packages.
    disableAutomaticTypingAcquisition: true,
    userPreferences: NO_DOWNLOADS,
    // A syntax server answers from one file alone while the project loads.
    tsserver: { path: compiler, useSyntaxServer: 'never' },
  };
}

/** One that the user has installed comes first, and then one that needs the project's compiler, and so its trust. */
export function findTypescriptServer(environment: Environment): TypescriptServer | undefined {
  const older = findProgram('typescript-language-server', environment);
  const tsserver = older && fileBeside(older, 'tsserver.js', environment);
  if (older && tsserver)
    return { command: OLDER, program: older, initialization: typescriptInitialization(tsserver), isHarmless: true };

  // From version 7 on, the compiler is a program of its own, which is also the server.
  const initialization = typescriptInitialization();
  const tsc = findProgram('tsc', environment);
  if (tsc && fileBeside(tsc, 'getExePath.js', environment))
    return { command: ['tsc', ...OWN_FLAGS], program: tsc, initialization, isHarmless: true };
  const tsgo = findProgram('tsgo', environment);
  if (tsgo) return { command: ['tsgo', ...OWN_FLAGS], program: tsgo, initialization, isHarmless: true };

  const inProject = (path: string): string => join(environment.projectRoot, 'node_modules', path);
  if (existsSync(inProject('typescript/lib/getExePath.js'))) {
    return {
      command: ['./node_modules/.bin/tsc', ...OWN_FLAGS],
      program: inProject('.bin/tsc'),
      initialization,
      isHarmless: false,
    };
  }
  return older === undefined ? undefined : { command: OLDER, program: older, initialization, isHarmless: false };
}

/** A file of the `typescript` package that a program would load, if the project does not supply that. */
function fileBeside(program: string, name: string, environment: Environment): string | undefined {
  const library = foldersUpToRoot({ cwd: dirname(realpathSync(program)), projectRoot: '/' })
    .map((folder) => join(folder, 'node_modules/typescript/lib'))
    .find((folder) => existsSync(folder) && !isProjects(realpathSync(folder), environment));
  return library && existsSync(join(library, name)) ? join(library, name) : undefined;
}
