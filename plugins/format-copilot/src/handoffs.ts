import { phases, type Middleware } from '@troupejs/core';
import { types, type Field } from '@troupejs/kit/formats';
import { oneLine } from '@troupejs/kit/text';

const LONGEST_SUGGESTION = 500;

/** Each as the line that the user is shown. */
export function readHandoffs(field: Field, idOf: (name: string) => string): string[] {
  return (field.lenient(types.list) ? field.entries() : []).flatMap((item) => {
    const [label, agent, prompt] = ['label', 'agent', 'prompt'].map((key) => types.label.read(item.get(key).value));
    if (agent === undefined) item.warn('missing-field', 'This handoff names no "agent". Add one.');
    return agent === undefined
      ? []
      : `${label ?? 'Next'}: switch to ${idOf(agent)}${prompt ? ` and send "${prompt}"` : ''}`;
  });
}

/** A handoff always waits for the user, whatever its `send` says: the next agent may have more tools. */
export const suggestHandoffs: Middleware = {
  name: 'copilot-handoffs',
  order: phases.record,
  async run(run, next) {
    const receipt = await next();
    if (run.parent || run.agent.source.format !== 'copilot' || receipt.status !== 'done') return receipt;
    for (const line of (run.agent.native?.handoffs ?? []) as string[]) {
      run.emit({ type: 'notice', severity: 'info', message: oneLine(line, LONGEST_SUGGESTION) });
    }
    return receipt;
  },
};
