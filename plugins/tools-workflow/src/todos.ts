import type { Conversation, Run, Tool } from '@troupejs/core';
import { emitCustom, type StandardTools, type Todo } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { objectSchema, perConversation } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';

const HEADING = 'Your to-do list:';
const STATUSES: readonly Todo['status'][] = ['pending', 'in_progress', 'completed', 'cancelled'];

const listOf = perConversation((conversation) => ({ text: lastListIn(conversation) ?? render([]) }));

/** A resumed conversation has only its history, so each write answers with the whole list. */
function lastListIn({ messages }: Conversation): string | undefined {
  const results = messages.filter((message) => message.role === 'tool').map(textOf);
  return results.findLast((text) => text.startsWith(`${HEADING}\n`));
}

export function currentList({ conversation }: Run): string | undefined {
  const { text } = listOf(conversation);
  return text === render([]) ? undefined : text;
}

function render(todos: readonly Todo[]): string {
  return `${HEADING}\n${todos.map(({ status, content }) => `- [${status}] ${content}`).join('\n') || '(empty)'}`;
}

export const todoWrite: Tool<StandardTools['todo_write']> = {
  name: 'todo_write',
  description: descriptions.todo_write,
  parameters: objectSchema({
    todos: {
      type: 'array',
      maxItems: 100,
      items: objectSchema({ content: { type: 'string' }, status: { type: 'string', enum: STATUSES } }),
    },
  }),
  can: [],
  run({ todos }, { run }) {
    emitCustom(run, 'todos', { todos: todos.map(({ content, status }) => ({ content, status })) });
    return (listOf(run.conversation).text = render(todos));
  },
};

export const todoRead: Tool<StandardTools['todo_read']> = {
  name: 'todo_read',
  description: descriptions.todo_read,
  parameters: objectSchema({}),
  can: [],
  run: (_, { run }) => listOf(run.conversation).text,
};
