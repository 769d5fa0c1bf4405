import { dirname } from 'node:path';
import type { Services } from '@troupejs/core';
import { skillSourceSlot, type Inventory, type SetUpItem } from '@troupejs/kit/contracts';
import { findFiles } from '@troupejs/kit/formats';
import { findSkills } from './find-skills.ts';

/** Each skill that an agent of any format can load, with the files beside it. */
export async function listSkills(services: Services): ReturnType<Inventory['list']> {
  const formats = [undefined, ...services.all(skillSourceSlot).map(({ format }) => format)];
  const found = await Promise.all(formats.map((format) => findSkills(services, format)));
  const folders = new Set(found.flatMap(({ skills }) => skills.map(({ path }) => dirname(path))));
  const files = await findFiles('**/*', [...folders], services.environment);
  const items = files.map((path): SetUpItem => ({ path, format: 'troupe', kind: 'skill', status: 'honoured' }));
  return { files: [], items };
}
