import { randomUUID } from 'node:crypto';
import { findMismatch, phases } from '@troupejs/core';
import type { AssistantPart, Middleware, ModelReply, ModelRequest, Run, ToolCall } from '@troupejs/core';
import { oneLine, textOf } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';
import { fitArguments, signatureOf } from './arguments.ts';
import { toolMeant } from './names.ts';
import { callsWrittenIn } from './written-calls.ts';

const LONGEST_SIGNATURE = 1500;

/** What to send instead, by the id of a call that is beyond repair. */
const adviceIn = perRun(() => new Map<string, string>());
/** The ids of the calls so far. */
const idsIn = perRun(
  ({ conversation }) =>
    new Set(conversation.messages.flatMap(({ content }) => [...content].filter(isCall).map(({ id }) => id))),
);

/** Repairs a reply before it joins the history, so that the checkpoint and the log see only the repaired call. */
export const repairs: Middleware = {
  name: 'repairs',
  order: phases.prepare,
  async model(request, run, next) {
    const reply = await next(request);
    if (request.purpose !== undefined || request.textOnly) return reply;
    const content = withWrittenCalls(reply, request);
    if (!content.some(isCall)) return reply;
    const taken = idsIn(run);
    const repair = (part: AssistantPart): AssistantPart =>
      isCall(part) ? { ...part, ...repairCall({ ...part, id: claim(part.id, taken) }, request, run) } : part;
    return { ...reply, content: content.map(repair) };
  },
  async tool(call, run, next) {
    const result = await next(call);
    const advice = adviceIn(run).get(call.id);
    if (!advice || !result.isError) return result;
    return { ...result, content: [{ type: 'text', text: `${textOf(result)}\n${advice}` }] };
  },
};

function isCall(part: { readonly type: string }): part is Extract<AssistantPart, { type: 'tool-call' }> {
  return part.type === 'tool-call';
}

function withWrittenCalls(reply: ModelReply, { tools }: ModelRequest): readonly AssistantPart[] {
  const { content, stop } = reply;
  const calls = stop === 'end' && !content.some(isCall) ? callsWrittenIn(textOf(reply), tools) : undefined;
  if (!calls) return content;
  const reasoning = content.filter(({ type }) => type === 'reasoning');
  return [...reasoning, ...calls.map((call): AssistantPart => ({ type: 'tool-call', id: '', ...call }))];
}

/** Some servers give no id, or number their calls afresh in each turn. */
function claim(id: string, taken: Set<string>): string {
  const own = id && !taken.has(id) ? id : `call_${randomUUID().slice(0, 8)}`;
  taken.add(own);
  return own;
}

function repairCall(call: ToolCall, { tools }: ModelRequest, run: Run): ToolCall {
  const isUnlisted = run.tools.some(({ name, unlisted }) => unlisted && name === call.name);
  const tool = isUnlisted ? undefined : toolMeant(call.name, tools);
  if (!tool) return call;
  const { name, parameters } = tool;
  if (!call.malformed && findMismatch(parameters, call.input) === undefined) return { ...call, name };
  const input = call.malformed ? undefined : fitArguments(call.input, parameters);
  if (input !== undefined) return { ...call, name, input };
  const signature = oneLine(signatureOf(parameters), LONGEST_SIGNATURE);
  adviceIn(run).set(call.id, `Call ${name} again with one JSON object, where ? marks what is optional: ${signature}`);
  return { ...call, name };
}
