import { phases, type JsonSchema, type Middleware, type Run } from '@troupejs/core';
import { textOf, userMessage } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';
import type { Answer } from './answer.ts';

const MOST_CORRECTIONS = 3;
const ORDER =
  'A program reads your final answer. It must be one JSON value and nothing else, and fit this JSON Schema:';

const progressOf = perRun(() => ({ corrections: 0 }));

function schemaOf({ parent, request }: Run): JsonSchema | undefined {
  return parent || request.compact ? undefined : request.outputSchema;
}

/** Refuses a bad schema before the run costs anything, and puts the valid answer in the receipt. */
export const settling: Middleware = {
  name: 'structured-output',
  order: phases.prepare,
  honours: ['output-schema'],
  async run(run, next) {
    const schema = schemaOf(run);
    if (!schema) return next();
    (await import('./schema.ts')).compile(schema);
    const receipt = await next();
    // A run that was cut short has not answered, whatever it said last.
    if (receipt.status !== 'done' && receipt.status !== 'denied') return receipt;
    const answer = await read(receipt.text, schema);
    if ('output' in answer) return { ...receipt, output: answer.output };
    const reason = `No answer fitted the schema. ${answer.problem} Make the prompt or the schema clearer, or use a stronger model.`;
    return { ...receipt, status: 'failed', reason };
  },
};

/** Tells the model the schema, and sends it back after an answer that does not fit. */
export const correcting: Middleware = {
  name: 'structured-output-corrections',
  // Innermost, so that an agent which only waits for its subagents is not taken to have answered.
  order: phases.send,
  system(prompt, run) {
    const schema = schemaOf(run);
    return schema ? `${prompt}\n\n${ORDER}\n${JSON.stringify(schema)}` : prompt;
  },
  async idle(run) {
    const schema = schemaOf(run);
    const last = schema && run.conversation.messages.findLast(({ role }) => role === 'assistant');
    if (!schema || !last) return undefined;
    const answer = await read(textOf(last), schema);
    if ('output' in answer || progressOf(run).corrections++ >= MOST_CORRECTIONS) return undefined;
    run.emit({ type: 'notice', severity: 'info', message: `The answer is sent back. ${answer.problem}` });
    const text = `Your answer does not fit the schema. ${answer.problem}\nAnswer again, with the JSON alone.`;
    return userMessage(text, { structuredOutput: true });
  },
};

async function read(text: string, schema: JsonSchema): Promise<Answer> {
  return (await import('./answer.ts')).readAnswer(text, schema);
}
