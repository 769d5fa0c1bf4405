import { messageOf, phases, runtimeSlot, type AgentDefinition, type Middleware, type Run } from '@troupejs/core';
import { oneLine, textOf } from '@troupejs/kit/text';

export const CHOOSES_MODE = 'mode-choice';

const EARLIER_MESSAGES = 4;
const LONGEST_MESSAGE = 2000;

const SYSTEM = `You choose the mode in which a coding agent handles the user's latest message. Do not answer the message.

Read: questions, explanations, reviews and searches. It cannot change files or run commands.
Write: anything that needs a file changed or a command run, including a go-ahead for a change proposed earlier.

When in doubt, choose Read. Reply in one line: the mode, a colon, and your reason.`;

interface Choice {
  readonly mode: 'Read' | 'Write';
  readonly reason: string;
}

/** Auto takes the shape of Read or Write for one message. It keeps its own name, so the next message is judged afresh. */
export const autoMode: Middleware = {
  name: 'firebender-auto',
  order: phases.choose,
  honours: [CHOOSES_MODE],
  async run(run, next) {
    if (!run.agent.requires?.includes(CHOOSES_MODE)) return next();
    const { mode, reason } = await choose(run).catch((error: unknown): Choice => ({
      mode: 'Read',
      reason: `the choice failed: ${messageOf(error)}`,
    }));
    run.emit({ type: 'notice', severity: 'info', message: `Auto chose ${mode}: ${reason}` });
    const { entries } = await run.services.get(runtimeSlot).agents.latest();
    const { agent } =
      entries.find(
        ({ agent: { name, source } }) => name === mode && source.format === 'firebender' && source.scope === 'builtin',
      ) ?? {};
    const { prompt, tools, mcp, delegation } = agent as AgentDefinition;
    return next({ agent: { ...run.agent, prompt, tools, mcp, delegation } });
  },
};

async function choose(run: Run): Promise<Choice> {
  const { prompt } = run.request;
  const said = run.conversation.messages.filter(({ role }) => role !== 'tool').slice(-EARLIER_MESSAGES);
  const earlier = said.map((message) => `${message.role}: ${oneLine(textOf(message), LONGEST_MESSAGE)}`);
  const latest = oneLine(textOf({ content: prompt }), LONGEST_MESSAGE);
  const reply = await run.ask({
    purpose: 'mode',
    model: run.findModel('small'),
    system: SYSTEM,
    messages: [
      { role: 'user', content: [{ type: 'text', text: [...earlier, `Latest message: ${latest}`].join('\n\n') }] },
    ],
  });
  const [, mode, reason = ''] = /^\W*(?:mode\W+)?(read|write)\b\W*(.*)/is.exec(textOf(reply)) ?? [];
  if (!mode) throw new Error('the model named no mode.');
  return {
    mode: mode.toLowerCase() === 'write' ? 'Write' : 'Read',
    reason: oneLine(reason, 300) || 'no reason was given.',
  };
}
