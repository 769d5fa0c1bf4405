import { API_VERSION, phases, slots, type Middleware, type Plugin, type Run } from '@troupejs/core';
import type { Invocation } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';

const chosen = perRun((): { invocation?: Invocation } => ({}));

/** Only a person starts a command. What a model writes to a subagent is always a prompt. */
function mayBeCommand({ parent, request }: Run): boolean {
  return !parent && !request.isFromModel && !request.compact && /^\s*\/\S/.test(textOf({ content: request.prompt }));
}

/** Settles who answers a command, so that the layers further in see that agent. */
const choosing: Middleware = {
  name: 'command-choice',
  order: phases.prepare,
  async run(run, next) {
    if (!mayBeCommand(run)) return next();
    const { agentFor, findInvocation } = await import('./choose.ts');
    const invocation = await findInvocation(run);
    chosen(run).invocation = invocation;
    return next(invocation && { agent: await agentFor(invocation, run) });
  },
};

/** Comes after the hooks, which see the message as it was typed and may refuse it before anything runs. */
const expanding: Middleware = {
  name: 'command-expansion',
  order: phases.choose,
  async run(run, next) {
    const { invocation } = chosen(run);
    return invocation ? (await import('./expand.ts')).expand(invocation, run, next) : next();
  },
  // The first hook after the run has started, before which it can have no child.
  async system(prompt, run) {
    if (chosen(run).invocation?.isDelegated) await (await import('./expand.ts')).delegate(run);
    return prompt;
  },
};

export default {
  name: 'commands',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.middleware, () => choosing);
    host.add(slots.middleware, () => expanding);
  },
} satisfies Plugin;
