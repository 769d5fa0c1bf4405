import type { PermissionOption } from '@agentclientprotocol/sdk';
import type { Effect, Provision } from '@troupejs/core';
import { userSlot, type ApprovalAnswer, type ApprovalRequest } from '@troupejs/kit/contracts';
import { revealed } from '@troupejs/kit/text';
import type { Editor } from './editor.ts';
import { announced, classified, diff, verbatim } from './tool-calls.ts';
import { toolCallIdOf } from './updates.ts';

export function provideUser(editor: Editor): Provision {
  return (host) => host.add(userSlot, () => ({ approve: (request) => approve(request, editor) }));
}

async function approve(request: ApprovalRequest, editor: Editor): Promise<ApprovalAnswer> {
  const { call, run, chain, reason, changes, always } = request;
  // A title is cut short, so all that is being approved is spelled out beneath it.
  const question = [`${chain.join(' > ')}: ${reason}`, ...call.effects.flatMap((each) => subjectOf(each, call.input))];
  const toolCall = {
    ...announced(toolCallIdOf(run, call), call, run.parent && run.agent.name),
    ...classified(call.tool.name, call.effects),
    content: [verbatim(revealed(question.join('\n'))), ...changes.map(diff)],
  };
  const options: PermissionOption[] = [
    { optionId: 'once', kind: 'allow_once', name: 'Allow' },
    ...(always ? [{ optionId: 'always', kind: 'allow_always', name: `Always: ${revealed(always)}` } as const] : []),
    { optionId: 'refuse', kind: 'reject_once', name: 'Refuse' },
  ];
  const chosen = await editor.ask(toolCall, options, run.signal);
  return chosen === 'once' || (chosen === 'always' && always) ? { type: chosen } : { type: 'refuse' };
}

function subjectOf(effect: Effect, input: unknown): string {
  switch (effect.type) {
    case 'execute':
      return `$ ${effect.command}`;
    case 'network':
      return effect.target;
    case 'read':
    case 'write':
      return `${effect.type} ${effect.realPath ?? effect.path}`;
    default:
      return JSON.stringify(input, null, 2);
  }
}
