import { phases, type Middleware } from '@troupejs/core';

/** Neither sets a key, so each is a copy of whatever starts it. */
export const BUILTINS = {
  main: 'The general agent, with every tool.',
  agent: 'A copy of the agent that starts it.',
};

export const BUILTIN_IDS = ['fx:agent', 'fx:main'];

/** Tools, servers, model and mode are inherited as data. A prompt is not, so a profile without one is handed it here. */
export const copyStarter: Middleware = {
  name: 'fx-builtins',
  order: phases.prepare,
  run({ agent, parent }, next) {
    if (!parent || agent.source.format !== 'fx' || !agent.native?.inheritsPrompt) return next();
    // The orders of another format's agent, such as to delegate everything, were not written for a profile.
    if (agent.source.scope !== 'builtin' && parent.agent.source.format !== 'fx') return next();
    const { prompt, promptMode, permissions = [] } = parent.agent;
    const own = agent.prompt.trim();
    return next({
      agent: {
        ...agent,
        promptMode,
        prompt: own ? `${prompt}\n\n${own}` : prompt,
        permissions: [...(agent.source.scope === 'builtin' ? permissions : []), ...(agent.permissions ?? [])],
      },
    });
  },
};
