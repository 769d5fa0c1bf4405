import { atTop, runtimeSlot, type AgentDefinition, type Run } from '@troupejs/core';
import { findPromptCommand, listPromptCommands, parseSlash, prepareCommand } from '@troupejs/kit/commands';
import type { Invocation, PromptCommand } from '@troupejs/kit/contracts';
import { bind, requireUnblocked } from '@troupejs/kit/powers';
import { closest, oneLine, textOf } from '@troupejs/kit/text';
import { warnOfFault } from '@troupejs/kit/tools';

/** With the file of its command, where it has one. */
type Chosen = Invocation & Pick<PromptCommand, 'path'>;

/** `undefined` when the message names no command, and so stays a prompt. */
export async function findInvocation(run: Run): Promise<Chosen | undefined> {
  const { prompt } = run.request;
  const typed = parseSlash(textOf({ content: typeof prompt === 'string' ? prompt : prompt.slice(0, 1) }));
  if (!typed) return undefined;
  const listing = await listPromptCommands(run.services, run.agent.source.format);
  const command = findPromptCommand(listing, typed.name);
  if (!command) {
    warnOfUnknown(
      typed.name,
      listing.commands.map(({ name }) => name),
      run,
    );
    return undefined;
  }

  const invocation = { ...(await prepareCommand(command, typed.argument, run)), path: command.path };
  for (const fault of invocation.diagnostics ?? []) warnOfFault(run, fault);
  const isForSubagent = invocation.agent !== undefined && (await named(invocation.agent, run)).mode === 'subagent';
  return isForSubagent ? { ...invocation, isDelegated: true } : invocation;
}

function warnOfUnknown(typed: string, names: readonly string[], run: Run): void {
  const wanted = typed.toLowerCase();
  const nearest = closest(wanted, names) ?? names.find((name) => name.includes(wanted) || wanted.startsWith(name));
  const isPath = typed.includes('/');
  if (isPath && nearest === undefined) return;
  const hint = nearest === undefined ? '"troupe doctor" lists the commands.' : `The nearest is /${nearest}.`;
  const message = `There is no command /${oneLine(typed)}, so the message is sent as it is. ${hint}`;
  run.emit({ type: 'notice', severity: 'warning', message });
}

/** The agent for this one message. Another agent than the conversation's still keeps the set-ups that bind that one. */
export async function agentFor(
  { agent: name, model, effort, setUp, isDelegated, path }: Chosen,
  run: Run,
): Promise<AgentDefinition> {
  const agent = name === undefined || isDelegated ? run.agent : atTop(await named(name, run));
  requireUnblocked(agent);
  const bound = bind(agent, [...(run.agent.boundBy ?? []), ...(setUp ? [setUp] : [])]);
  if (isDelegated) return bound;
  const origins = model ? { ...bound.origins, model: { path } } : bound.origins;
  return { ...bound, model: model ?? bound.model, effort: effort ?? bound.effort, origins };
}

async function named(name: string, run: Run): Promise<AgentDefinition> {
  return (await run.services.get(runtimeSlot).agents.latest()).find(name);
}
