import type { Run, Tool } from '@troupejs/core';
import { displayPath } from '@troupejs/kit/files';
import { reads, warnOnce } from '@troupejs/kit/tools';
import { findSkills } from './find-skills.ts';
import type { Skill } from './skill.ts';

const shelves = new WeakMap<Run, Promise<readonly Skill[]>>();

/** The skills that a run's model may load. They are read once, so nothing that the run does can change them. */
export function shelfOf(run: Run, tool: Tool): Promise<readonly Skill[]> {
  const shelf = shelves.get(run) ?? stock(run, tool);
  shelves.set(run, shelf);
  return shelf;
}

async function stock(run: Run, tool: Tool): Promise<Skill[]> {
  const { skills, diagnostics } = await findSkills(run.services, run.agent.source.format);
  for (const { path = '', message } of diagnostics)
    warnOnce(run, `${displayPath(path, run.services.environment)}: ${message}`);
  const isOpen = async ({ name, path, forModel }: Skill): Promise<boolean> => {
    const effect = await reads(run, path);
    // A skill outside the workspace needs no approval, but one that is a link to some other kind of file does.
    const isMarkdown = 'realPath' in effect && /\.md$/i.test(effect.realPath ?? '');
    const { decision } = await run.judge({ tool, input: { name }, effects: [effect] });
    return forModel && (decision === 'allow' || (decision === 'ask' && isMarkdown));
  };
  const open = await Promise.all(skills.map(isOpen));
  return skills.filter((_, index) => open[index]);
}

export function pick(shelf: readonly Skill[], name: string): Skill | undefined {
  const isWanted = (each: string): boolean => each.toLowerCase() === name.trim().toLowerCase();
  return shelf.find((skill) => isWanted(skill.name)) ?? shelf.find((skill) => skill.aliases.some(isWanted));
}
