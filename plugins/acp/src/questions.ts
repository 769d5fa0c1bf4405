import { randomUUID } from 'node:crypto';
import type { ElicitationPropertySchema, PermissionOption } from '@agentclientprotocol/sdk';
import type { Run } from '@troupejs/core';
import type { Question } from '@troupejs/kit/contracts';
import { oneLine } from '@troupejs/kit/text';
import type { Editor } from './editor.ts';
import { verbatim } from './tool-calls.ts';

const IN_NEXT_MESSAGE = 'The user has seen this question, and can answer only in their next message. End your turn.';

type Answers = Promise<readonly string[] | undefined>;

export async function askInForm(questions: readonly Question[], run: Run, editor: Editor): Answers {
  const properties = Object.fromEntries(
    questions.map((question, index) => [`question${index + 1}`, fieldOf(question)]),
  );
  const filled = await editor.form(`${run.agent.name} asks`, { type: 'object', properties }, run.signal);
  return filled && Object.keys(properties).map((name) => [filled[name] ?? []].flat().join(', '));
}

function fieldOf({ question: title, options = [], multiple }: Question): ElicitationPropertySchema {
  const choices = options.map(({ label, description }) => ({ const: label, title: label, description }));
  if (choices.length === 0) return { type: 'string', title };
  return multiple ? { type: 'array', title, items: { anyOf: choices } } : { type: 'string', title, oneOf: choices };
}

/** Every editor can show the buttons of an approval. What buttons cannot answer is put in the conversation. */
export async function askWithButtons(questions: readonly Question[], run: Run, editor: Editor): Answers {
  const answers: string[] = [];
  for (const { question, options = [], multiple } of questions) {
    const listed = options.map(({ label, description }) => `- ${[label, description].filter(Boolean).join(': ')}`);
    const text = [`${run.agent.name} asks: ${question}`, ...listed].join('\n');
    if (options.length === 0 || multiple) {
      editor.note(text);
      answers.push(IN_NEXT_MESSAGE);
      continue;
    }
    const buttons: PermissionOption[] = [
      ...options.map(({ label }, index) => ({ optionId: String(index), kind: 'allow_once' as const, name: label })),
      { optionId: 'decline', kind: 'reject_once', name: 'None of these' },
    ];
    const shown = { toolCallId: `${run.id}:${randomUUID()}`, title: oneLine(question), content: [verbatim(text)] };
    editor.send({ sessionUpdate: 'tool_call', ...shown, status: 'pending' });
    const chosen = options[Number(await editor.ask(shown, buttons, run.signal))];
    editor.send({
      sessionUpdate: 'tool_call_update',
      toolCallId: shown.toolCallId,
      status: chosen ? 'completed' : 'failed',
    });
    if (!chosen) return undefined;
    answers.push(chosen.label);
  }
  return answers;
}
