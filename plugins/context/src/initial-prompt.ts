import { phases, type Middleware } from '@troupejs/core';
import { userMessage } from '@troupejs/kit/text';

/** Puts a top-level agent's own opening message ahead of the user's first. */
export const initialPrompt: Middleware = {
  name: 'initial-prompt',
  order: phases.place,
  run(run, next) {
    const { initialPrompt: text } = run.agent;
    if (text && !run.parent && run.conversation.messages.length === 0)
      run.append(userMessage(text, { initialPrompt: true }));
    return next();
  },
};
