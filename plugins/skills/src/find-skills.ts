import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, type Diagnostic, type Services } from '@troupejs/core';
import { skillSourceSlot, type SkillSource } from '@troupejs/kit/contracts';
import { inRevision, isMissing, readTextFile, UnreadableFile } from '@troupejs/kit/files';
import type { Skill } from './skill.ts';

const MAX_SKILL_BYTES = 256 * 1024;
const MOST_IN_A_FOLDER = 1000;

type Folder = Awaited<ReturnType<SkillSource['folders']>>[number] & Pick<SkillSource, 'prepare'>;

/** Of those that share a name, the first. An agent whose format has no skill folders gets every format's. */
export async function findSkills(
  services: Services,
  format?: string,
): Promise<{ skills: Skill[]; diagnostics: Diagnostic[] }> {
  const locate = (path: string): string => inRevision(path, services.environment);
  const skills = new Map<string, Skill>();
  const diagnostics: Diagnostic[] = [];
  const skip = (path: string, error: unknown): void => {
    const message = `Skipped as a skill: ${error instanceof UnreadableFile ? error.reason : messageOf(error)}`;
    if (!isMissing(error)) diagnostics.push({ severity: 'warning', code: 'bad-skill', path, message });
  };

  for (const { path: folder, scope, prefix, prepare } of await foldersFor(services, format)) {
    for (const path of skillFilesIn(folder, locate, skip)) {
      try {
        const text = readTextFile(locate(path), {
          maxBytes: MAX_SKILL_BYTES,
          within: scope === 'project' ? locate(services.environment.projectRoot) : undefined,
        });
        const parsed = (await import('./skill.ts')).parseSkill(text ?? '', path, locate(dirname(path)), prefix);
        const skill: Skill = prepare
          ? { ...parsed, prepare: (argument) => prepare({ path, scope }, argument) }
          : parsed;
        if (!skills.has(skill.name.toLowerCase())) skills.set(skill.name.toLowerCase(), skill);
      } catch (error) {
        skip(path, error);
      }
    }
  }
  return { skills: [...skills.values()], diagnostics };
}

async function foldersFor(services: Services, format: string | undefined): Promise<Folder[]> {
  const { projectRoot, home } = services.environment;
  const all = services.all(skillSourceSlot);
  const own = all.filter((source) => source.format === format);
  const foldersOf = async (source: SkillSource): Promise<Folder[]> =>
    (await source.folders()).map((folder) => ({ ...folder, prepare: source.prepare?.bind(source) }));
  const folders = (await Promise.all((own.length > 0 ? own : all).map(foldersOf))).flat();
  if (own.length === 0) {
    folders.push({ path: join(projectRoot, '.agents/skills'), scope: 'project' });
    folders.push({ path: join(home, '.agents/skills'), scope: 'user' });
  }
  // Several formats read one folder, and its own format knows best what its files can say.
  const owner = ({ path }: Folder): Folder | undefined => folders.find((each) => each.path === path && each.prepare);
  const distinct = folders.filter(({ path }, index) => folders.findIndex((folder) => folder.path === path) === index);
  return distinct.map((folder) => owner(folder) ?? folder);
}

function skillFilesIn(
  folder: string,
  locate: (path: string) => string,
  skip: (path: string, error: unknown) => void,
): string[] {
  try {
    const files = readdirSync(locate(folder))
      .sort()
      .map((name) => join(folder, name, 'SKILL.md'))
      .filter((path) => existsSync(locate(path)));
    if (files.length > MOST_IN_A_FOLDER)
      throw new Error(`the folder has more than ${MOST_IN_A_FOLDER} skills. Remove some.`);
    return files;
  } catch (error) {
    skip(folder, error);
    return [];
  }
}
