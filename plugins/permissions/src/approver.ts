import type { Approver, CheckedCall, Run } from '@troupejs/core';
import { userSlot } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { perConversation } from '@troupejs/kit/tools';
import { hostOf } from './subjects.ts';

const desk = perConversation(() => ({ queue: Promise.resolve() as Promise<unknown>, always: new Set<string>() }));

/** Puts the questions of a whole tree to the user one at a time, and remembers "always" until the conversation ends. */
export const approver: Approver = {
  async approve(call, { reason, everyTime }, run) {
    const user = run.services.find(userSlot);
    if (!user) return undefined;
    const shared = desk(run.root.conversation);
    const grants = everyTime ? undefined : narrowestGrants(call, run);

    const turn = shared.queue.then(async () => {
      run.signal.throwIfAborted();
      if (grants?.every((grant) => shared.always.has(grant))) return { decision: 'allow' } as const;
      // A change that cannot be previewed fails in the same way when it runs, and the model is told then.
      const changes = (await call.tool.preview?.(call.input, run).catch(() => [])) ?? [];
      const answer = await user.approve({
        call,
        run,
        chain: chainOf(run),
        reason,
        changes,
        always: grants?.join(', '),
      });
      if (answer.type === 'always') for (const grant of grants ?? []) shared.always.add(grant);
      if (answer.type !== 'refuse') {
        run.emit({ type: 'custom', name: 'approved', data: { callId: call.id, tool: call.tool.name } });
        return { decision: 'allow' } as const;
      }
      return {
        decision: 'deny',
        reason: `The user refused${answer.reason ? `: ${answer.reason}` : ' this call.'}`,
      } as const;
    });
    shared.queue = turn.catch(() => undefined);
    return turn;
  },
};

function chainOf(run: Run): string[] {
  return [...(run.parent ? chainOf(run.parent) : []), run.agent.name];
}

function narrowestGrants({ tool, effects }: CheckedCall, run: Run): string[] {
  const show = (path: string): string => displayPath(path, run.services.environment);
  const grants = effects.map((effect) => {
    switch (effect.type) {
      case 'read':
        return `reading ${show(effect.realPath ?? effect.path)}`;
      case 'write':
        return `${effect.change === 'delete' ? 'deleting' : 'writing'} ${show(effect.realPath ?? effect.path)}`;
      case 'execute':
        return `running ${JSON.stringify(effect.command)} in ${show(effect.cwd ?? run.cwd)}`;
      case 'network':
        return `${tool.name} ${hostOf(effect.target)}`.trim();
      case 'mcp':
        return `calling ${effect.server}/${effect.tool}`;
      case 'delegate':
        return `delegating to ${effect.agent}`;
      default:
        return `using ${tool.name}`;
    }
  });
  return grants.length > 0 ? [...new Set(grants)] : [`using ${tool.name}`];
}
