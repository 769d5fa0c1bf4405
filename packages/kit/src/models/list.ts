import { messageOf, slots, type AgentDefinition, type Provider, type Runtime } from '@troupejs/core';
import { printer, providerDirectorySlot, type CommandContext, type ModelSettings } from '../contracts/index.ts';
import { formatTokens, oneLine } from '../text/index.ts';

interface ListedModel extends ModelSettings {
  readonly name: string;
  readonly sizes: readonly string[];
}

interface Assignment {
  readonly agent: string;
  readonly requested: string;
  readonly model: string | null;
  readonly isFallback: boolean;
  readonly problem?: string;
}

export async function listModels(context: CommandContext): Promise<number> {
  const { runtime, flags } = context;
  const { entries } = await runtime.agents.load();
  const agents = entries
    .flatMap(({ status, agent }) => (status === 'loaded' && agent.source.scope !== 'builtin' ? agent : []))
    .map((agent) => assign(agent, runtime));
  const all = [...new Set(runtime.get(providerDirectorySlot).providers().byName.values())].filter(
    (each) => 'missing' in each,
  );
  const providers = all.map((each) => ({ name: each.name, missing: each.missing?.() ?? null }));
  const models = all.filter((each) => each.missing?.() === undefined).flatMap(modelsOf);
  if (flags.json) return printer(context).json({ providers, models, agents });

  const unlisted = providers.filter(
    ({ name, missing }) => !missing && !models.some((m) => m.name.startsWith(`${name}/`)),
  );
  const idle = providers.filter(({ missing }) => missing);
  const sections = [
    models.length > 0 && table([['MODEL', 'WINDOW', '$/M IN', '$/M OUT', ''], ...models.map(modelRow)]),
    unlisted.length > 0 && `Ready for any id that they serve: ${unlisted.map(({ name }) => name).join(', ')}.`,
    idle.length > 0 &&
      `Not set up: ${idle.map(({ name }) => name).join(', ')}. "troupe auth list" says what each needs.`,
    agents.length > 0 && table([['AGENT', 'NAMES', 'GETS'], ...agents.map(agentRow)]),
    ...new Set(agents.map(({ problem }) => problem)),
  ];
  return printer(context).text(sections.filter(Boolean).join('\n\n'));
}

function modelsOf(provider: Provider): ListedModel[] {
  return Object.entries(provider.models?.() ?? {}).map(([id, { contextWindow, maxOutput, price, efforts }]) => {
    const sizes = ['small', 'medium', 'large'].filter((size) => provider.resolve?.(size) === id);
    return { name: `${provider.name}/${id}`, sizes, contextWindow, maxOutput, price, efforts };
  });
}

function assign(definition: AgentDefinition, runtime: Runtime): Assignment {
  const agent = definition.mode === 'subagent' ? definition : { ...definition, ...definition.asTop };
  const asked = { agent: agent.id, requested: agent.model ?? 'inherit' };
  try {
    const { name, insteadOf } = runtime.get(slots.modelChooser).forAgent(agent, {});
    return { ...asked, model: name, isFallback: insteadOf !== undefined };
  } catch (error) {
    return { ...asked, model: null, isFallback: false, problem: messageOf(error) };
  }
}

function modelRow({ name, contextWindow, price, sizes }: ListedModel): string[] {
  const dollars = (amount: number | undefined): string => (amount === undefined ? '?' : String(+amount.toFixed(3)));
  const window = contextWindow ? formatTokens(contextWindow).replace('.0', '') : '?';
  return [name, window, dollars(price?.input), dollars(price?.output), sizes.join(', ')];
}

/** Many agents share one problem, so a row has only its first sentence, and all of it follows the table once. */
function agentRow({ agent, requested, model, isFallback, problem = '' }: Assignment): string[] {
  const [cause] = problem.split(/(?<=\.)\s/);
  return [agent, requested, model === null ? `none: ${cause}` : `${model}${isFallback ? ' (fallback)' : ''}`];
}

function table(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell, 300)));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}
