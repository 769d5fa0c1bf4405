import { capabilitiesOf, type AgentDefinition, type Catalog, type Diagnostic, type Runtime } from '@troupejs/core';
import {
  asChildOf,
  asItRuns,
  capabilitiesWith,
  decidingRules,
  delegatesOf,
  isAbout,
  isBlanket,
  powersOf,
} from '@troupejs/kit/powers';

const CLAIM =
  /\bread[- ]only (agent|mode|review|access)|\b(is|are|strictly|stay|remain) read[- ]only\b|^read[- ]only\b/i;

/** Warns of an agent that says it is read-only, or has had its writing tools taken away, and can still write. */
export function looksReadOnly(found: AgentDefinition, catalog: Catalog, runtime: Runtime): Diagnostic[] {
  const agent = asItRuns(found);
  if (agent.permissionMode?.mode === 'read-only') return [];
  const { offered, tools, can } = powersOf(found, runtime);
  const claims = CLAIM.test(agent.description ?? '');
  const lacksBasicWriters = !tools.some(({ name }) => name === 'write' || name === 'edit');
  if (!claims && can.includes('write') && !lacksBasicWriters) return [];

  const ways = offered.flatMap(({ name, tools: behind }) => {
    const open = capabilitiesWith(agent, behind);
    if (open.includes('write')) return name;
    const isShell = behind.some((tool) => capabilitiesOf(tool).includes('execute') && !tool.name.startsWith('job_'));
    return isShell && open.includes('execute') && !limitsCommands(agent) ? `${name}, which runs any command` : [];
  });
  // A coordinator has no writing tools on purpose, so delegation counts only against a stated claim.
  if (claims && tools.some(({ name }) => name === 'delegate')) {
    const writer = delegatesOf(agent, catalog).find((child) =>
      powersOf(asChildOf({ agent, tools, depth: 0 }, child), runtime, { tools, can }).can.includes('write'),
    );
    if (writer) ways.push(`delegation to ${writer.id}`);
  }
  if (ways.length === 0) return [];
  const { path, line } = { ...agent.source, ...(agent.origins?.tools?.path && agent.origins.tools) };
  const message = `${agent.name} looks read-only, but can change files through ${ways.join('; ')}. Take that away, limit it to the commands that it needs, or run with --sandbox.`;
  return [{ severity: 'warning', code: 'looks-read-only', path, line, message }];
}

/** Whether commands that no rule names are refused, or always put to the user. */
function limitsCommands({ permissions = [] }: AgentDefinition): boolean {
  const fallbacks = decidingRules(permissions, (rule) => isBlanket(rule) && isAbout(rule, 'shell', 'execute'));
  return fallbacks.some(({ decision }) => decision === 'deny' || decision === 'ask');
}
