import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, type Diagnostic, type Environment, type Origin, type Services } from '@troupejs/core';
import { isTrusted } from '../contracts/trust.ts';
import { foldersUpToRoot, inRevision, isInside, readTextFile, UnreadableFile } from '../files/index.ts';
import { toNode, type DataNode } from '../frontmatter/data-node.ts';
import type { FrontmatterKeys } from '../frontmatter/keys.ts';
import { Field, type Place } from './field.ts';
import { parseMarkdown } from './markdown.ts';
import { scanFolder } from './scan.ts';

export interface MarkdownFile {
  /** The frontmatter. It does not `exist` in a file that has none. */
  readonly fields: Field;
  readonly body: string;
  readonly bodyOrigin: Origin;
}

/** What a format's own parser makes of a file. */
export interface ParsedDocument {
  /** After a problem, as much as could be read. */
  readonly value: object;
  /** The line of each top-level key. */
  readonly lines?: ReadonlyMap<string, number>;
  readonly problem?: Omit<Diagnostic, 'severity' | 'path'>;
}

let json: Promise<typeof import('../jsonc/index.ts')> | undefined;

/**
 * One reading of a format's files, and all that it found wrong. A file that is absent gives `undefined`, and one that
 * cannot be used gives a `Field` with a `failure`. A project reaches outside itself only with the user's trust.
 */
export class FormatReader {
  readonly environment: Environment;
  /** The kind of each file that `noteUse` was told of. */
  readonly used = new Map<string, string>();
  private readonly logs: Diagnostic[][] = [];
  private readonly trustedOutside: string[] = [];

  /** With `atStart` a run is waiting, so the rules and commands that it does not need yet are left unread. */
  constructor(
    readonly services: Services,
    readonly atStart = false,
  ) {
    this.environment = services.environment;
  }

  get diagnostics(): Diagnostic[] {
    // A fault in a file that many agents share is met once for each of them.
    return [...new Map(this.logs.flat().map((each) => [`${each.path}:${each.line}:${each.message}`, each])).values()];
  }

  /** Whether something may go ahead that, in a project, needs the user's approval. See `TrustRequest`. */
  trusts(where: Place | Field, summary: string, content?: unknown): boolean {
    const { path, scope } = 'place' in where ? where.place : where;
    const key = 'place' in where && where.trail.length > 0 ? { key: where.trail.join('.') } : {};
    return scope !== 'project' || isTrusted(this.services, { path, ...key, summary, content });
  }

  /** Accounts for a file that takes effect, though it is no agent, command, rule or settings file. */
  noteUse(path: string, kind: string): void {
    this.used.set(path, kind);
  }

  /** The working folder and those above it in the project, nearest first. The home folder is never the project's. */
  projectFolders(): string[] {
    return foldersUpToRoot(this.environment).filter((folder) => folder !== this.environment.home);
  }

  /** Where a path of the set-up is on the disk. A format that goes to the disk itself must ask this first. */
  locate(path: string): string {
    return inRevision(path, this.environment);
  }

  exists(path: string): boolean {
    return existsSync(this.locate(path));
  }

  /** A tool's own folders that exist: those of this name in the project, nearest first, and then the user's. */
  toolFolders(name: string, personal: string): Place[] {
    const shared = this.projectFolders().map((folder): Place => ({ path: join(folder, name), scope: 'project' }));
    const places: Place[] = [...shared.filter(({ path }) => path !== personal), { path: personal, scope: 'user' }];
    return places.filter(({ path }) => this.exists(path));
  }

  /** The folders in a folder, links to folders included, sorted by path. */
  subfolders(folder: Place): Place[] {
    const { folders, problems } = scanFolder(folder.path, this.environment, {
      extension: '',
      recursive: false,
      mayEnter: () => true,
    });
    this.logs.push(problems);
    return folders.map((path) => ({ ...folder, path }));
  }

  /** The files of a folder, sorted by path. */
  scan(folder: Place, extension: string, { recursive = false } = {}): Place[] {
    const mayEnter = (path: string, realPath: string): boolean => {
      if (this.mayReach({ ...folder, path }, realPath)) return true;
      const message = `This folder leads outside the project, so it is skipped until you run "troupe trust".`;
      this.field({ ...folder, path }).warn('needs-trust', message);
      return false;
    };
    const { paths, links, problems } = scanFolder(folder.path, this.environment, { extension, recursive, mayEnter });
    this.logs.push(problems);
    return paths.map((path) => ({ path, scope: folder.scope, within: folder.within, isVetted: !links.has(path) }));
  }

  /** Throws an `UnreadableFile`. */
  text(place: Place, maxBytes?: number): string | undefined {
    const { path, scope } = place;
    const within = place.within ?? (scope === 'project' && !place.isVetted ? this.environment.projectRoot : undefined);
    const source = this.locate(path);
    try {
      const text = readTextFile(source, { maxBytes, within: within && this.locate(within) });
      if (text !== undefined || !isLink(source)) return text;
      throw new UnreadableFile(path, 'it is a link to a file that does not exist. Point it at a real file.');
    } catch (error) {
      if (!(error instanceof UnreadableFile) || error.code !== 'outside-folder' || place.within) throw error;
      if (this.mayReach(place, realpathSync.native(source))) return readTextFile(source, { maxBytes });
      throw new UnreadableFile(path, 'it leads outside the project. Run "troupe trust" to allow that.', error.code);
    }
  }

  /** The text of a file that `field` refers to. When there is none, the field says why in a warning. */
  textFor(field: Field, place: Place, { optional = false } = {}): string | undefined {
    const text = this.tryText(place);
    if (typeof text === 'string' || (text === undefined && optional)) return text;
    field.warn('unreadable-file', text?.message ?? `${place.path} does not exist. Correct the path, or remove it.`);
    return undefined;
  }

  /** Those of these files that exist and are not blank. One that cannot be read throws an `UnreadableFile`. */
  instructions(...places: Place[]): { path: string; text: string }[] {
    return places.flatMap((place) => {
      const text = this.text(place)?.replaceAll('\r\n', '\n').trim();
      return text ? { path: place.path, text } : [];
    });
  }

  async markdown(place: Place, keys: FrontmatterKeys): Promise<MarkdownFile | undefined> {
    const found = this.tryText(place);
    if (found === undefined) return undefined;
    // What a failed save leaves must not pass for an agent without limits.
    const text = found || new UnreadableFile(place.path, 'it is empty. Fill it in, or remove it.');
    if (typeof text !== 'string') return { fields: this.refused(place, text), body: '', bodyOrigin: {} };
    const { data, body, bodyLine, problems } = await parseMarkdown(place.path, text, keys, this.environment);
    return { fields: this.field(place, data, problems), body, bodyOrigin: { path: place.path, line: bodyLine } };
  }

  /** A JSON object. Unless `strict`, comments and trailing commas are allowed. `text` stands in for the file's. */
  async json(
    place: Place,
    options: { readonly strict?: boolean; readonly maxBytes?: number; readonly text?: string } = {},
  ): Promise<Field | undefined> {
    const text = options.text ?? this.tryText(place, options.maxBytes);
    if (typeof text !== 'string') return text && this.refused(place, text);
    const { data, problem } = (await (json ??= import('../jsonc/index.ts'))).parseJson(text, options.strict ?? false);
    if (!problem) return this.field(place, data);
    const message = `${basename(place.path)} is not valid JSON: ${problem.reason}. Correct it.`;
    return this.field(place, data, [{ severity: 'error', code: 'invalid-json', line: problem.line, message }]);
  }

  toml(place: Place): Promise<Field | undefined> {
    return this.document(place, async (text) => (await import('./toml.ts')).parseToml(text));
  }

  /** A file in another language. `parse` is called only when there is one, and may load its parser. */
  async document(place: Place, parse: (text: string) => Promise<ParsedDocument>): Promise<Field | undefined> {
    const text = this.tryText(place);
    if (typeof text !== 'string') return text && this.refused(place, text);
    const { value, lines, problem } = await parse(text.replace(/\r\n?/g, '\n'));
    try {
      const node = toNode(value, (each) => (each === value ? lines : undefined));
      return this.field(place, node, problem && [{ severity: 'error', ...problem }]);
    } catch (error) {
      return this.refused(place, { code: 'unsafe-data', message: `The file is refused: ${messageOf(error)}.` });
    }
  }

  /** Data that is in no file of its own. It has no lines. */
  data(place: Place, value: unknown): Field {
    return this.field(place, toNode(value));
  }

  /** A built-in agent, written as a user would write it and so read by the same rules. */
  builtin(fields: object, body = ''): MarkdownFile {
    const file = this.data({ path: '', scope: 'builtin' }, fields);
    return { fields: file, body, bodyOrigin: file.origin };
  }

  /** A field with no file behind it yet, to report on. */
  field(place: Place, node?: DataNode, problems: readonly Diagnostic[] = []): Field {
    const diagnostics = problems.map((problem): Diagnostic => ({ ...problem, path: place.path }));
    this.logs.push(diagnostics);
    const failure = problems.find(({ severity }) => severity === 'error')?.message;
    return new Field(place, node, { diagnostics, ignored: [], failure });
  }

  /** `text`, but what it would throw is returned. */
  tryText(place: Place, maxBytes?: number): string | UnreadableFile | undefined {
    try {
      return this.text(place, maxBytes);
    } catch (error) {
      if (error instanceof UnreadableFile) return error;
      throw error;
    }
  }

  private refused(place: Place, { code, message }: Pick<Diagnostic, 'code' | 'message'>): Field {
    return this.field(place, undefined, [{ severity: 'error', code, message }]);
  }

  private mayReach(place: Place, realPath: string): boolean {
    if (place.scope !== 'project') return true;
    const open = [realpathSync.native(this.locate(this.environment.projectRoot)), ...this.trustedOutside];
    if (open.some((folder) => isInside(folder, realPath))) return true;
    const summary = `read ${realPath}, which is outside the project`;
    if (!isTrusted(this.services, { path: place.path, summary, actsAtOnce: true })) return false;
    this.trustedOutside.push(realPath);
    return true;
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}
