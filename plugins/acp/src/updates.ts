import type { PlanEntry, SessionUpdate } from '@agentclientprotocol/sdk';
import type { Message, Run, RunEvent } from '@troupejs/core';
import { customData, type Todo } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import type { Editor } from './editor.ts';
import { announced, classified, ended } from './tool-calls.ts';

const CHUNKS = { text: 'agent_message_chunk', reasoning: 'agent_thought_chunk' } as const;

/** A call's own id is unique only within its run. */
export function toolCallIdOf(run: Run, call: { readonly id: string }): string {
  return `${run.id}:${call.id}`;
}

/** Shows one event. Of a subagent only the calls are shown, since its words come back as its report. */
export function report(event: RunEvent, run: Run, editor: Editor): void {
  const isTop = run.parent === undefined;
  switch (event.type) {
    case 'delta':
      if (isTop) editor.stream(CHUNKS[event.kind], event.text);
      return;
    case 'message':
      if (event.message.role !== 'assistant') return;
      if (isTop) editor.endStream();
      for (const call of event.message.content.filter((part) => part.type === 'tool-call')) {
        const shown = announced(toolCallIdOf(run, call), call, isTop ? undefined : run.agent.name);
        editor.send({ sessionUpdate: 'tool_call', ...shown });
      }
      return;
    case 'tool-start':
      return editor.send({
        sessionUpdate: 'tool_call_update',
        toolCallId: toolCallIdOf(run, event.call),
        status: 'in_progress',
        ...classified(event.tool, event.effects),
      });
    case 'tool-end':
      return editor.send({ sessionUpdate: 'tool_call_update', ...ended(toolCallIdOf(run, event.call), event.result) });
    case 'retry':
      if (isTop) editor.endStream();
      return editor.note(`${event.reason} Trying again in ${(event.delayMs / 1000).toFixed(1)} s.`);
    case 'notice':
      return editor.note(event.message);
    case 'custom':
      if (isTop) reportPlans(event, editor);
      return;
    default:
  }
}

function reportPlans(event: RunEvent, editor: Editor): void {
  const [list, written] = [customData(event, 'todos'), customData(event, 'plan')];
  if (list) editor.send({ sessionUpdate: 'plan', entries: list.todos.flatMap(toPlanEntry) });
  if (written) editor.send({ sessionUpdate: CHUNKS.text, content: { type: 'text', text: `\n\n${written.plan}\n\n` } });
}

function toPlanEntry({ content, status }: Todo): PlanEntry[] {
  return status === 'cancelled' ? [] : [{ content, status, priority: 'medium' }];
}

/** A saved conversation, less the messages that plugins wrote in the user's place. */
export function historyUpdates(messages: readonly Message[]): SessionUpdate[] {
  let turn = 0;
  return messages.flatMap((message): SessionUpdate | SessionUpdate[] => {
    if (message.role === 'tool') {
      return { sessionUpdate: 'tool_call_update', ...ended(`${turn}:${message.callId}`, message) };
    }
    if (message.role === 'user') {
      if (message.meta) return [];
      return { sessionUpdate: 'user_message_chunk', content: { type: 'text', text: textOf(message) } };
    }
    turn++;
    return message.content.map((part) =>
      part.type === 'tool-call'
        ? { sessionUpdate: 'tool_call', ...announced(`${turn}:${part.id}`, part) }
        : { sessionUpdate: CHUNKS[part.type], content: { type: 'text', text: part.text } },
    );
  });
}
