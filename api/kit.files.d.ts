import { Awaitable, Environment, TroupeError } from "@troupejs/core";
import { Stats } from "node:fs";
type Claim = {
  readonly release: () => void;
} | {
  readonly holder: number;
  readonly mark: string;
};
declare function claimFile(path: string, {
  isNew
}?: {
  isNew?: boolean | undefined;
}): Claim;
declare function whileClaimed<T>(path: string, work: () => Promise<T>): Promise<T>;
declare function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be';
declare function newKeptFile(kind: 'output' | 'replaced', name: string, environment: Environment): string;
declare function findEntry(path: string): Stats | undefined;
declare function withRegularFile<T>(realPath: string, use: (descriptor: number) => Awaitable<T>): Promise<T>;
declare function errorCode(error: unknown): string | undefined;
declare function isMissing(error: unknown): boolean;
declare function resolvePath(path: string, base: string, home: string): string;
declare function realPathOf(path: string): Promise<string>;
declare function isInside(folder: string, path: string): boolean;
declare function foldersUpToRoot({
  cwd,
  projectRoot
}: Pick<Environment, 'cwd' | 'projectRoot'>): string[];
declare function displayPath(path: string, {
  cwd,
  projectRoot,
  home
}: Omit<Environment, 'env' | 'settings'>): string;
declare function troupeFolder(kind: 'config' | 'state', {
  env,
  home
}: Pick<Environment, 'env' | 'home'>): string;
declare function editJournalFolder(environment: Pick<Environment, 'env' | 'home'>): string;
declare class PrivateFile<Entry> {
  readonly path: string;
  constructor(path: string, isEntry: (entry: unknown) => boolean);
  entries(): ReadonlyMap<string, Entry>;
  current(name: string): Entry | undefined;
  set(name: string, entry: Entry | undefined): Promise<void>;
}
declare function findProgram(name: string, environment: Environment): string | undefined;
declare function programFolders(environment: Environment): string[];
declare function isProjects(path: string, {
  projectRoot,
  home
}: Environment): boolean;
interface ReadLimits {
  readonly maxBytes?: number;
  readonly within?: string;
}
declare class UnreadableFile extends TroupeError {
  readonly path: string;
  readonly reason: string;
  constructor(path: string, reason: string, code?: 'unreadable-file' | 'outside-folder');
}
declare function readTextFile(path: string, {
  maxBytes,
  within
}?: ReadLimits): string | undefined;
interface Scratch {
  readonly root: string;
  readonly project: string;
  readonly home: string;
}
declare function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T>;
declare module '@troupejs/core' {
  interface Environment {
    readonly revision?: {
      readonly name: string;
      readonly root: string;
    };
  }
}
type RevisedProject = Pick<Environment, 'projectRoot' | 'home' | 'revision'>;
declare function inRevision(path: string, {
  projectRoot,
  home,
  revision
}: RevisedProject): string;
declare function inProject(path: string, {
  projectRoot,
  revision
}: RevisedProject): string;
declare function writeAtomically(path: string, data: string | Buffer, options?: {
  readonly private?: boolean;
  readonly mode?: number;
}): Promise<void>;
export {
  Claim,
  PrivateFile,
  ReadLimits,
  RevisedProject,
  Scratch,
  UnreadableFile,
  claimFile,
  displayPath,
  editJournalFolder,
  encodingOf,
  errorCode,
  findEntry,
  findProgram,
  foldersUpToRoot,
  inProject,
  inRevision,
  isInside,
  isMissing,
  isProjects,
  newKeptFile,
  programFolders,
  readTextFile,
  realPathOf,
  resolvePath,
  troupeFolder,
  whileClaimed,
  withRegularFile,
  withScratch,
  writeAtomically,
};
