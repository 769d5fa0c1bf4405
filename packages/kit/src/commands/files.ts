import { relative, sep } from 'node:path';
import { TroupeError } from '@troupejs/core';
import type { Invocation, PromptCommand } from '../contracts/index.ts';
import { FormatReader, types, type MarkdownFile, type Place } from '../formats/index.ts';

/** Of one folder. A longer list would slow every start and swell every request. */
export const MOST_AT_START = 100;

export interface CommandFile extends MarkdownFile {
  readonly name: string;
  readonly reader: FormatReader;
}

/** How one format keeps commands in a folder, a file each. */
export interface CommandFolder {
  readonly format: string;
  readonly extension: string;
  /** From the subfolders and the name of the file. */
  nameOf(path: readonly string[]): string;
  read(reader: FormatReader, place: Place): Promise<MarkdownFile | undefined>;
  /** More that a list of commands shows. */
  listing?(file: MarkdownFile): Pick<PromptCommand, 'forModel' | 'hidden' | 'otherName'>;
  prepare(file: CommandFile, argument: string): Promise<Invocation> | Invocation;
}

/** A broken file keeps its name, so that no namesake runs in its place, and says what is wrong when it is used. */
export async function commandsIn(reader: FormatReader, folder: Place, kind: CommandFolder): Promise<PromptCommand[]> {
  const commands: PromptCommand[] = [];
  const places = reader.scan(folder, kind.extension, { recursive: true });
  for (const place of reader.atStart ? places.slice(0, MOST_AT_START) : places) {
    const file = await kind.read(reader, place);
    if (!file) continue;
    const name = kind.nameOf(relative(folder.path, place.path).slice(0, -kind.extension.length).split(sep));
    const { fields, body } = file;
    const hint = fields.get('argument-hint').value;
    // They are reported when the command is used or checked, and a run that does neither is not troubled with them.
    fields.dismiss();
    commands.push({
      name,
      format: kind.format,
      path: place.path,
      description: types.label.read(fields.get('description').value),
      hint: Array.isArray(hint) ? `[${types.texts.read(hint)?.join(', ')}]` : types.text.read(hint),
      ...(fields.failure === undefined && kind.listing?.(file)),
      text: async () => body,
      prepare: (argument) =>
        prepareFile(new FormatReader(reader.services), { ...place, isVetted: false }, name, kind, argument),
    });
  }
  return commands;
}

export async function prepareFile(
  reader: FormatReader,
  place: Place,
  name: string,
  kind: Pick<CommandFolder, 'read' | 'prepare'>,
  argument: string,
): Promise<Invocation> {
  const refusal = (problem: string): TroupeError =>
    new TroupeError('bad-command', `/${name} cannot be used (${place.path}): ${problem}`);
  const file = await kind.read(reader, place);
  if (!file) throw refusal('its file is gone.');
  const invocation =
    file.fields.failure === undefined ? await kind.prepare({ ...file, name, reader }, argument) : undefined;
  const problem = file.fields.failure ?? file.fields.blocked;
  if (!invocation || problem !== undefined) throw refusal(problem ?? '');
  if (file.body === '') throw refusal('it holds no prompt. Write one.');
  return { ...invocation, diagnostics: reader.diagnostics };
}
