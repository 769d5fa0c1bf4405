import { TroupeError } from '@troupejs/core';
import { commandsIn, splitArguments, toParts, USUAL_MARKS } from '@troupejs/kit/commands';
import type { CommandFolder, Placeholders } from '@troupejs/kit/commands';
import type { Invocation, PromptCommand } from '@troupejs/kit/contracts';
import { placeIn, readModel, types, type Field, type FormatReader, type FrontmatterKeys } from '@troupejs/kit/formats';
import type { Setup } from './setup.ts';
import { expanded } from './variables.ts';

const KEYS: FrontmatterKeys = {
  restricting: ['agent'],
  other: ['name', 'description', 'model', 'subtask', 'template'],
};

const FOLDER: CommandFolder = {
  format: 'opencode',
  extension: '.md',
  nameOf: (path) => path.join('/'),
  read: (reader, place) => reader.markdown(place, KEYS),
  prepare: ({ fields, body }, argument) => invocationOf(fields, body, argument),
};

/** Highest precedence first: the later source, and within one the file. */
export async function readCommands({ reader, sources }: Setup): Promise<PromptCommand[]> {
  const commands: PromptCommand[] = [];
  for (const { configs, folder } of sources.toReversed()) {
    for (const name of ['commands', 'command']) {
      if (folder) commands.push(...(await commandsIn(reader, placeIn(folder, name), FOLDER)));
    }
    const entries = configs.toReversed().flatMap((config) => config.get('command', 'commands').entries());
    commands.push(...entries.map((entry) => readEntry(entry, reader)));
  }
  return commands;
}

function readEntry(written: Field, reader: FormatReader): PromptCommand {
  const { key: name, place } = written;
  return {
    name,
    format: 'opencode',
    path: place.path,
    description: types.text.read(written.get('description').value),
    text: async () => types.text.read(written.get('template').value) ?? '',
    async prepare(argument) {
      const entry = expanded(written, reader);
      const invocation = invocationOf(entry, entry.get('template').required(types.text) ?? '', argument);
      if (entry.failure === undefined) return invocation;
      throw new TroupeError('bad-command', `/${name} cannot be used (${place.path}): ${entry.failure}`);
    },
  };
}

function invocationOf(fields: Field, template: string, argument: string): Invocation {
  const agent = fields.get('agent').strict(types.text);
  const isDelegated = fields.get('subtask').lenient(types.flag);
  return {
    parts: toParts(template, oneBased(template, argument), USUAL_MARKS),
    agent: agent && `opencode:${agent}`,
    model: readModel(fields.get('model')),
    isDelegated,
  };
}

/** `$1` is the first, and the highest number in the template takes all the rest. */
function oneBased(template: string, argument: string): Placeholders {
  const words = splitArguments(argument);
  const pattern = /\$(?:([1-9]\d*)|ARGUMENTS)/g;
  const highest = Math.max(...[...template.matchAll(pattern)].map(([, position = 0]) => Number(position)));
  return {
    pattern,
    valueOf([, written]) {
      if (written === undefined) return argument;
      const position = Number(written);
      return words.slice(position - 1, position === highest ? undefined : position).join(' ');
    },
    otherwise: argument,
  };
}
