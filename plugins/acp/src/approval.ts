import type { PermissionOption } from '@agentclientprotocol/sdk';
import type { Provision } from '@troupejs/core';
import {
  describeApproval,
  userSlot,
  type ApprovalAnswer,
  type ApprovalRequest,
  type User,
} from '@troupejs/kit/contracts';
import { revealed } from '@troupejs/kit/text';
import type { Editor } from './editor.ts';
import { askInForm, askWithButtons } from './questions.ts';
import { announced, classified, diff, verbatim } from './tool-calls.ts';
import { toolCallIdOf } from './updates.ts';

const SCOPES = { conversation: 'For this session', project: 'Always in this project' };

export function provideUser(editor: Editor, hasForms: boolean): Provision {
  const user: User = {
    approve: (request) => approve(request, editor),
    answer: (questions, run) => (hasForms ? askInForm : askWithButtons)(questions, run, editor),
  };
  return (host) => host.add(userSlot, () => user);
}

async function approve(request: ApprovalRequest, editor: Editor): Promise<ApprovalAnswer> {
  const { call, run, changes, always, offer } = request;
  const toolCall = {
    ...announced(toolCallIdOf(run, call), call, run.parent && run.agent.name),
    ...classified(call.tool.name, call.effects),
    // A title is cut short, so all that is being approved is spelled out beneath it.
    content: [verbatim(describeApproval(request)), ...changes.map(diff)],
  };
  const options: PermissionOption[] = [
    { optionId: 'once', kind: 'allow_once', name: 'Allow' },
    ...(always ? [{ optionId: 'always', kind: 'allow_always', name: `Always: ${revealed(always)}` } as const] : []),
    ...Object.entries(offer ? SCOPES : {}).map(
      ([optionId, words]) =>
        ({ optionId, kind: 'allow_always', name: `${words}: ${revealed(offer?.label ?? '')}` }) as const,
    ),
    { optionId: 'refuse', kind: 'reject_once', name: 'Refuse' },
  ];
  const chosen = await editor.ask(toolCall, options, run.signal);
  if (offer && (chosen === 'conversation' || chosen === 'project')) return { type: 'rules', scope: chosen };
  return chosen === 'once' || (chosen === 'always' && always) ? { type: chosen } : { type: 'refuse' };
}
