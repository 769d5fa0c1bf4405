import { commandsIn, toParts, type CommandFolder, type Marks } from '@troupejs/kit/commands';
import type { PromptCommand } from '@troupejs/kit/contracts';
import { placeIn, types, type FormatReader } from '@troupejs/kit/formats';
import { extensionsOf, foldersOf } from './setup.ts';

/** `!{command}` and `@{file}`, in which braces may nest. */
const MARKS: Marks =
  /!\{(?<shell>(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)\}|@\{(?<file>(?:[^{}]|\{\{args\}\})+)\}/g;

const FOLDER: CommandFolder = {
  format: 'gemini',
  extension: '.toml',
  nameOf: (path) => path.join(':'),
  async read(reader, place) {
    const fields = await reader.toml(place);
    const body = fields?.failure === undefined ? fields?.get('prompt').required(types.text) : undefined;
    return fields && { fields, body: body ?? '', bodyOrigin: fields.get('prompt').origin };
  },
  prepare: ({ name, body }, argument) => ({
    parts: toParts(
      body,
      { pattern: /\{\{args\}\}/g, valueOf: () => argument, otherwise: argument && `/${name} ${argument}` },
      MARKS,
    ),
  }),
};

export async function readCommands(reader: FormatReader): Promise<PromptCommand[]> {
  const folders = [...foldersOf(reader), ...extensionsOf(reader)];
  return (await Promise.all(folders.map((folder) => commandsIn(reader, placeIn(folder, 'commands'), FOLDER)))).flat();
}
