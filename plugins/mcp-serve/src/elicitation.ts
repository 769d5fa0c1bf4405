import type { ElicitRequestFormParams, PrimitiveSchemaDefinition } from '@modelcontextprotocol/server';
import { slots, type FileChange, type Provision } from '@troupejs/core';
import { describeApproval, userSlot, type ApprovalRequest, type Question, type User } from '@troupejs/kit/contracts';
import { revealed } from '@troupejs/kit/text';
import { createPatch, OMIT_HEADERS } from 'diff';
import type { Line } from './call.ts';
import { masked } from './result.ts';

const MOST_DIFF_LINES = 200;

/** Puts a tree's approvals and questions to the host's user, as forms. */
export function provideUser(ask: NonNullable<Line['ask']>): Provision {
  const unanswered = new WeakSet<object>();
  const user: User = {
    async approve(request) {
      const { call, run, always } = request;
      const { action, content } = await ask(masked(run.services, approvalForm(request)), run.signal);
      if (action === 'cancel') unanswered.add(call);
      if (action !== 'accept') return { type: 'refuse' };
      return { type: always && content?.always === true ? 'always' : 'once' };
    },
    async answer(questions, run) {
      const properties = Object.fromEntries(questions.map((each, index) => [`question${index + 1}`, fieldOf(each)]));
      const form = formOf(`${run.agent.name} asks`, properties);
      const { action, content = {} } = await ask(masked(run.services, form), run.signal);
      if (action !== 'accept') return undefined;
      return Object.keys(properties).map((name) => [content[name] ?? []].flat().join(', '));
    },
  };
  return (host) => {
    host.add(userSlot, () => user);
    host.add(slots.middleware, () => ({
      name: 'mcp-serve',
      // A host that nobody is watching cancels every form, and the receipt must not pass that off as a user's choice.
      async approve(call, _doubt, _run, next) {
        const ruling = await next();
        return unanswered.has(call) ? undefined : ruling;
      },
    }));
  };
}

function approvalForm(request: ApprovalRequest): ElicitRequestFormParams {
  const message = [describeApproval(request), ...request.changes.map(diffOf), 'Accept to allow it.'].join('\n\n');
  if (!request.always) return formOf(message, {});
  const title = `Until this task ends, also allow ${revealed(request.always)}`;
  return formOf(message, { always: { type: 'boolean', title, default: false } });
}

function diffOf({ path, before = '', after = '' }: FileChange): string {
  const patch = createPatch(path, before, after, '', '', { headerOptions: OMIT_HEADERS, timeout: 1000 });
  const lines = (patch ?? 'The change is too large to show.').trimEnd().split(/\r?\n/);
  const rest = lines.length > MOST_DIFF_LINES ? [`… and ${lines.length - MOST_DIFF_LINES} more lines`] : [];
  return revealed([path, ...lines.slice(0, MOST_DIFF_LINES), ...rest].join('\n'));
}

/** A choice of several is typed as text, since hosts of the protocol's earlier versions have no field for it. */
function fieldOf({ question: title, options = [], multiple }: Question): PrimitiveSchemaDefinition {
  const labels = options.map(({ label }) => label);
  if (labels.length === 0) return { type: 'string', title };
  if (multiple) return { type: 'string', title, description: `Any of: ${labels.join(', ')}` };
  return { type: 'string', title, enum: labels };
}

function formOf(message: string, properties: Record<string, PrimitiveSchemaDefinition>): ElicitRequestFormParams {
  return { message, requestedSchema: { type: 'object', properties } };
}
