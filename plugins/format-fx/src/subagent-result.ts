import { phases, type Middleware } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';
import { subagent } from './requests.ts';

/** Prompts written for fx expect `subagent` to answer in this shape. */
export const shapeSubagentResult: Middleware = {
  name: 'fx-subagent-result',
  order: phases.extend,
  async tool(call, run, next) {
    const result = await next(call);
    if (run.agent.source.format !== 'fx' || call.name !== subagent.name) return result;
    const ok = !result.isError;
    const text = JSON.stringify({ ok, result: textOf(result), error_code: ok ? null : 'subagent_failed' });
    return { ...result, content: [{ type: 'text', text }] };
  },
};
