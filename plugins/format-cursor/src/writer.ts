import { join } from 'node:path';
import type { AgentWriter } from '@troupejs/kit/contracts';
import { spellingsOf, withFrontmatter } from '@troupejs/kit/formats';

export const writer: AgentWriter = {
  format: 'cursor',
  folders: ({ projectRoot, home }) => ({ project: join(projectRoot, '.cursor'), user: join(home, '.cursor') }),
  choices: ['Write', 'StrReplace', 'Delete'],
  always: ['Shell', 'Read', 'LS', 'Glob', 'Grep', 'ReadLints', 'WebSearch', 'WebFetch', 'Task', 'skill', 'mcp'],
  async files({ name, description, prompt, tools, model, commands }) {
    const { size, bare } = spellingsOf(model);
    // `readonly` is the only limit that Cursor has, so it also stands in for any on commands.
    const isFree = tools === 'all' || (!commands && ['Write', 'StrReplace'].every((tool) => tools.includes(tool)));
    const fields = { name, description, model: size === 'small' ? 'fast' : (bare ?? 'inherit'), readonly: !isFree };
    return [{ path: `agents/${name}.md`, text: await withFrontmatter(fields, prompt) }];
  },
};
