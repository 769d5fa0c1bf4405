import type { PromptCommand } from '@troupejs/kit/contracts';
import { slugOf, types } from '@troupejs/kit/formats';
import { itemsOf, placeOf, type Setup } from './setup.ts';

const mode = types.oneOf('read', 'write', 'ask', 'plan', 'auto');

/** Both sets stay usable: a personal command that has the name of one of the project's ends in `-personal`. */
export function readCommands({ reader, homes }: Setup): PromptCommand[] {
  const commands: PromptCommand[] = [];
  for (const home of homes) {
    for (const item of itemsOf(home.config.get('commands')).map((each) => each.apart())) {
      const [title, path] = [item.get('name').required(types.label), item.get('path').required(types.text)];
      const chosen = item.get('mode').strict(mode);
      if (title === undefined || path === undefined || item.failure !== undefined) continue;
      const text = reader
        .textFor(item.get('path'), placeOf(path, home, reader))
        ?.replaceAll('\r\n', '\n')
        .trim();
      if (text === undefined) continue;
      const isTaken = home.scope === 'user' && commands.some(({ name }) => name === slugOf(title));
      const model = item.get('model').lenient(types.text);
      commands.push({
        name: slugOf(isTaken ? `${title} personal` : title),
        description: title,
        path: placeOf(path, home, reader).path,
        agent: chosen && `firebender:${chosen}`,
        model,
        text: async () => text,
      });
    }
  }
  return commands;
}
