import { injectable } from 'tsyringe';
import { ActiveRun } from './active-run.ts';
import { slots, type ToolSpec } from './contract/index.ts';
import { resolveTools, type OfferedTool } from './resolve-tools.ts';

/** The tools of one run, as its model sees them. */
@injectable()
export class Toolbox {
  private offered = new Map<string, OfferedTool & { readonly spec: ToolSpec }>();
  listed: readonly ToolSpec[] = [];

  constructor(private readonly run: ActiveRun) {}

  get(name: string): (OfferedTool & { readonly spec: ToolSpec }) | undefined {
    return this.offered.get(name);
  }

  async refresh(): Promise<void> {
    const { run } = this;
    if (!run.toolsAreStale) return;
    run.toolsAreStale = false;
    const found = await Promise.all(run.services.all(slots.toolSource).map((source) => source.tools(run)));
    const installed = [...run.services.all(slots.tool), ...found.flat()];
    const available = await Promise.all(installed.map(async (tool) => (await tool.isAvailable?.(run)) ?? true));
    const loader = run.services.all(slots.loader).find(({ format }) => format === run.agent.source.format);
    const usable = installed.filter((_, index) => available[index]);
    const offered = resolveTools(run.agent, usable, loader?.vocabulary, run.parent?.tools);

    run.tools = [...new Set(offered.flatMap(({ tools }) => tools))];
    const described = await Promise.all(offered.map(async (each) => ({ ...each, spec: await this.describe(each) })));
    this.offered = new Map(described.map((each) => [each.name, each]));
    this.listed = described.filter(({ tools }) => !tools[0].unlisted).map(({ spec }) => spec);
  }

  private async describe({ name, alias, tools: [tool] }: OfferedTool): Promise<ToolSpec> {
    const paragraphs = [alias?.description ?? tool.description, await tool.briefing?.(this.run)];
    const description = paragraphs.filter(Boolean).join('\n\n');
    return { name, description, parameters: alias?.parameters(tool) ?? tool.parameters };
  }
}
