import { injectable } from 'tsyringe';
import { ActiveRun } from './active-run.ts';
import { slots, type Caller, type CheckedCall, type Tool, type ToolCall, type ToolSpec } from './contract/index.ts';
import { Refusal, TroupeError } from './errors.ts';
import { capabilitiesOf, resolveTools, type OfferedTool } from './resolve-tools.ts';
import { findMismatch } from './schema.ts';

type CanonicalCall = Pick<CheckedCall, 'tool' | 'input'>;

/** The tools of one run, as its model sees them. */
@injectable()
export class Toolbox {
  private offered = new Map<string, OfferedTool & { readonly spec: ToolSpec }>();
  private installed: readonly Tool[] = [];
  private refreshed = Promise.resolve();
  listed: readonly ToolSpec[] = [];

  constructor(private readonly run: ActiveRun) {}

  /** Calls that are made together share one refresh. */
  refresh(): Promise<void> {
    if (this.run.toolsAreStale) this.refreshed = this.gather();
    this.run.toolsAreStale = false;
    return this.refreshed;
  }

  private async gather(): Promise<void> {
    const { run } = this;
    const found = await Promise.all(run.services.all(slots.toolSource).map((source) => source.tools(run)));
    this.installed = [...run.services.all(slots.tool), ...found.flat()];
    const available = await Promise.all(this.installed.map(async (tool) => (await tool.isAvailable?.(run)) ?? true));
    const offered = this.grant(this.installed.filter((_, index) => available[index]));

    const described = await Promise.all(offered.map(async (each) => ({ ...each, spec: await this.describe(each) })));
    this.offered = new Map(described.map((each) => [each.name, each]));
    this.listed = described.filter(({ tools }) => !tools[0].unlisted).map(({ spec }) => spec);
  }

  /** Gives the run those of these tools that its agent's rules grant. */
  grant(available: readonly Tool[]): OfferedTool[] {
    const { run } = this;
    const isReplaced = (tool: Tool): boolean => available.some((other) => other.name === tool.name && !other.givesWay);
    const usable = available.filter((tool) => !tool.givesWay || !isReplaced(tool));
    refuseNamesakes(usable);
    const loader = run.services.all(slots.loader).find(({ format }) => format === run.agent.source.format);
    const offered = resolveTools(run.agent, usable, loader?.vocabulary, run.parent?.tools);
    run.tools = [...new Set(offered.flatMap(({ tools }) => tools))];
    return offered;
  }

  mayChangeThings({ name }: ToolCall): boolean {
    const tools = this.offered.get(name)?.tools ?? [];
    return tools.flatMap(capabilitiesOf).some((can) => can !== 'read' && can !== 'network');
  }

  /** What a call in the words of the agent's format means. */
  translate({ name, input: given, malformed }: ToolCall): CanonicalCall {
    const { agent } = this.run;
    const offered = this.offered.get(name);
    if (!offered) {
      const names = this.listed.map((spec) => spec.name).join(', ') || 'none';
      throw new Refusal('agent', `${agent.name} has no tool "${name}". Its tools: ${names}.`);
    }
    const mismatch = malformed ?? findMismatch(offered.spec.parameters, given);
    if (mismatch !== undefined) throw new Error(`Invalid arguments for ${name}. ${mismatch}`);

    const meant = offered.alias?.translate(given as Record<string, unknown>) ?? { tool: name, input: given };
    const tool = offered.tools.find((each) => each.name === meant.tool);
    if (!tool) throw new Refusal('agent', `${agent.name} may not use ${name} in this way.`);
    return { tool, input: meant.input };
  }

  /** Finds the tool of a call that already has its canonical name. */
  async canonical({ name, input }: ToolCall, by: Caller): Promise<CanonicalCall> {
    const { run } = this;
    await this.refresh();
    const tool = (by === 'user' ? this.installed : run.tools).find((each) => each.name === name);
    if (!tool && by === 'user') throw new Error(`No installed plugin has the tool "${name}". Add one that does.`);
    if (!tool) throw new Refusal('agent', `${run.agent.name} has no tool "${name}".`);
    const mismatch = findMismatch(tool.parameters, input);
    if (mismatch !== undefined) throw new Error(`Invalid arguments for ${name}. ${mismatch}`);
    return { tool, input };
  }

  private async describe({ name, alias, tools: [tool] }: OfferedTool): Promise<ToolSpec> {
    const paragraphs = [alias?.description ?? tool.description, await tool.briefing?.(this.run)];
    const description = paragraphs.filter(Boolean).join('\n\n');
    return { name, description, parameters: alias?.parameters(tool) ?? tool.parameters };
  }
}

/** Rules and calls go by a tool's name, so with two of one name nobody could tell which is meant. */
function refuseNamesakes(tools: readonly Tool[]): void {
  const names = new Set<string>();
  for (const { name } of tools) {
    if (names.has(name)) {
      const step = '"troupe plugin list" shows which plugins add it. Switch one of them off.';
      throw new TroupeError('bad-plugin', `Two tools are named "${name}". ${step}`);
    }
    names.add(name);
  }
}
