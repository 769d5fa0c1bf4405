import { phases, type Message, type Middleware } from '@troupejs/core';
import { userMessage } from '@troupejs/kit/text';

/** Puts a top-level agent's own opening message ahead of the user's first. */
export const initialPrompt: Middleware = {
  name: 'initial-prompt',
  order: phases.place,
  run(run, next) {
    const { initialPrompt: text } = run.agent;
    const isOwnCommand = (message: Message): boolean => message.role === 'user' && message.meta?.shell !== undefined;
    if (text && !run.parent && run.conversation.messages.every(isOwnCommand))
      run.append(userMessage(text, { initialPrompt: true }));
    return next();
  },
};
