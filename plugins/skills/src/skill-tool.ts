import { dirname, relative, resolve, sep } from 'node:path';
import type { Run, Tool, ToolResult } from '@troupejs/core';
import { MOST_AT_START, renderParts } from '@troupejs/kit/commands';
import type { StandardTools } from '@troupejs/kit/contracts';
import { inProject, isInside, readTextFile, realPathOf } from '@troupejs/kit/files';
import { oneLine } from '@troupejs/kit/text';
import { objectSchema, reads } from '@troupejs/kit/tools';
import { commandsAsSkills, pick, shelfOf, sourceOf } from './shelf.ts';
import type { Skill } from './skill.ts';

const DESCRIPTION_BUDGET = 16_000;
const MAX_RESOURCE_BYTES = 256 * 1024;

type Input = StandardTools['skill'];

export const skillTool: Tool<Input> = {
  name: 'skill',
  description: 'Loads the instructions of a skill. When one of these fits your task, load it first.',
  parameters: objectSchema(
    { name: { type: 'string' } },
    {
      resource: { type: 'string', description: "A file in the skill's folder to load instead." },
      args: { type: 'string' },
    },
  ),
  can: ['read'],
  isAvailable: async (run) => (await shelfOf(run, skillTool)).length > 0,
  async briefing(run) {
    const shelf = await shelfOf(run, skillTool);
    const width = Math.ceil(DESCRIPTION_BUDGET / shelf.length);
    const lines = shelf.map(({ name, description }) =>
      description ? `- ${name}: ${oneLine(description, width)}` : `- ${name}`,
    );
    const mayBeCut = shelf.filter(({ isCommand }) => isCommand).length >= MOST_AT_START;
    return [
      ...lines,
      ...(mayBeCut ? ['There may be more commands, which you can load if you are told their names.'] : []),
    ].join('\n');
  },
  async touches(input, run) {
    if (!input.resource) return [];
    const path = resolve(dirname(sourceOf(await skillNamed(input, run), run)), input.resource);
    // The user's own skills are outside the workspace, where any other read would need approval.
    return isInside(run.cwd, inProject(await realPathOf(path), run.services.environment))
      ? [await reads(run, path)]
      : [];
  },
  async run(input, { run }) {
    const skill = await skillNamed(input, run);
    return input.resource ? readResource(skill, input.resource, run) : load(skill, input.args ?? '', run);
  },
};

async function skillNamed({ name }: Input, run: Run): Promise<Skill> {
  const shelf = await shelfOf(run, skillTool);
  const skill = pick(shelf, name) ?? pick(await commandsAsSkills(run), name);
  if (skill) return skill;
  throw new Error(`You have no skill "${name}". Yours: ${shelf.map((each) => each.name).join(', ')}.`);
}

/** What the skill would approve in advance does not come with it, since a model cannot widen its own approvals. */
async function load({ name, path, prepare, isCommand }: Skill, argument: string, run: Run): Promise<ToolResult> {
  const verdict =
    isCommand &&
    (await run.judge({ tool: skillTool, input: { name }, effects: [await reads(run, sourceOf({ path }, run))] }));
  if (verdict && verdict.decision === 'deny') throw new Error(verdict.reason);
  const rendered = await renderParts((await prepare(argument)).parts, run, 'agent');
  if ('denial' in rendered) throw new Error(`The inline shell of "${name}" was refused. ${rendered.denial.reason}`);
  return rendered;
}

async function readResource(skill: Skill, resource: string, run: Run): Promise<string> {
  const { name, isCommand } = skill;
  const file = sourceOf(skill, run);
  if (isCommand) throw new Error(`"${name}" is one file, and has no others.`);
  const [folder, path] = [dirname(file), resolve(dirname(file), resource)];
  // This also refuses a way out of the folder, which starts with "..".
  if (
    relative(await realPathOf(folder), await realPathOf(path))
      .split(sep)
      .some((part) => part.startsWith('.'))
  ) {
    throw new Error(`${resource} is hidden, or outside the folder of the skill.`);
  }
  const { decision } = await run.judge({
    tool: skillTool,
    input: { name, resource },
    effects: [await reads(run, path)],
  });
  if (decision === 'deny') throw new Error(`A rule keeps you from reading ${resource}.`);
  const text = readTextFile(path, { maxBytes: MAX_RESOURCE_BYTES, within: folder });
  if (text === undefined) throw new Error(`The skill "${name}" has no file ${resource}.`);
  return text;
}
