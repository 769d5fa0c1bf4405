import type { ChatCommand } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { createAgent } from './flow.ts';

export const createInChat: ChatCommand['run'] = async ({ runtime, dialog, argument, options }) => {
  const created = await createAgent(
    { description: argument.trim() || undefined, model: options.model },
    dialog,
    runtime,
  );
  if (created) dialog.say(`Agent created: ${displayPath(created.path, runtime.environment)}`);
};
