import { lstatSync } from 'node:fs';
import { defineSlot, type Run, type Tool } from '@troupejs/core';
import { prepareCommand } from '@troupejs/kit/commands';
import { formatsOf, promptCommandSourceSlot, type Invocation, type Reading } from '@troupejs/kit/contracts';
import { inRevision } from '@troupejs/kit/files';
import { reads, warnOfFault } from '@troupejs/kit/tools';
import { findSkills } from './find-skills.ts';
import type { Skill } from './skill.ts';

const shelfSlot = defineSlot<Promise<readonly Skill[]>>('skills.shelf');

/** The skills that a run's model may load. They are read once, so nothing that the run does can change them. */
export function shelfOf(run: Run, tool: Tool): Promise<readonly Skill[]> {
  return run.state(shelfSlot, () => stock(run, tool));
}

async function stock(run: Run, tool: Tool): Promise<Skill[]> {
  const { skills, diagnostics } = await findSkills(run.services, run.agent.source.format);
  for (const fault of diagnostics) warnOfFault(run, fault);
  const isOpen = async ({ name, path, forModel }: Skill): Promise<boolean> => {
    const effect = await reads(run, sourceOf({ path }, run));
    // A skill outside the workspace needs no approval, but one that is a link to some other kind of file does.
    const isMarkdown = 'realPath' in effect && /\.md$/i.test(effect.realPath ?? '');
    const { decision } = await run.judge({ tool, input: { name }, effects: [effect] });
    return forModel && (decision === 'allow' || (decision === 'ask' && isMarkdown));
  };
  const open = await Promise.all(skills.map(isOpen));
  const commands = await commandsAsSkills(run, { atStart: true });
  // Hundreds of commands are judged only when one is loaded. A link is judged now, since its description is shown.
  const listed = await Promise.all(
    commands.map(async (each) => !lstatSync(sourceOf(each, run)).isSymbolicLink() || isOpen(each)),
  );
  const own = skills.filter((_, index) => open[index]);
  const taken = new Set(skills.map(({ name }) => name.toLowerCase()));
  return [
    ...own,
    ...commands.filter(({ name }, index) => listed[index] && taken.size < taken.add(name.toLowerCase()).size),
  ];
}

export async function commandsAsSkills(run: Run, when?: Reading): Promise<Skill[]> {
  const formats = formatsOf(run.agent);
  const sources = run.services
    .all(promptCommandSourceSlot)
    .filter(({ offersSkillsTo = '' }) => formats.includes(offersSkillsTo));
  const commands = (await Promise.all(sources.map((source) => source.load(when)))).flatMap((each) => each.commands);
  return commands.flatMap((command) => {
    const { name, description = '', path, forModel } = command;
    if (!forModel || path === undefined) return [];
    const prepare = (argument: string): Promise<Invocation> => prepareCommand(command, argument, run);
    return { name, aliases: [], description, path, text: '', forModel, forUser: false, isCommand: true, prepare };
  });
}

/** Where a skill's file is on the disk. */
export function sourceOf({ path }: Pick<Skill, 'path'>, run: Run): string {
  return inRevision(path, run.services.environment);
}

export function pick(shelf: readonly Skill[], name: string): Skill | undefined {
  const isWanted = (each: string): boolean => each.toLowerCase() === name.trim().toLowerCase();
  return shelf.find((skill) => isWanted(skill.name)) ?? shelf.find((skill) => skill.aliases.some(isWanted));
}
