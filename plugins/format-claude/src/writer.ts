import { join } from 'node:path';
import type { AgentWriter } from '@troupejs/kit/contracts';
import { onlyIf, spellingsOf, withFrontmatter } from '@troupejs/kit/formats';
import { userFolder } from './setup.ts';

const FAMILIES = { small: 'haiku', medium: 'sonnet', large: 'opus' };

// It writes no `Bash(git log *)`: Claude Code does not promise that a pattern in `tools` restricts.
export const writer: AgentWriter = {
  format: 'claude',
  folders: (environment) => ({ project: join(environment.projectRoot, '.claude'), user: userFolder({ environment }) }),
  choices: ['Read', 'Glob', 'Grep', 'Write', 'Edit', 'Bash', 'WebFetch', 'WebSearch', 'TodoWrite', 'Agent'],
  alsoGrants: { Write: ['edit'] },
  async files({ name, description, prompt, tools, servers, ...draft }) {
    const { size, bare } = spellingsOf(draft.model);
    const mcp = servers.flatMap(
      (server) => server.tools?.map((tool) => `mcp__${server.name}__${tool}`) ?? `mcp__${server.name}`,
    );
    const fields = {
      name,
      description,
      tools: tools === 'all' ? undefined : [...tools, ...mcp].join(', ') || [],
      // Left out, it would mean `sonnet` to Friday.
      model: size ? FAMILIES[size] : bare?.startsWith('claude-') ? bare : 'inherit',
      effort: onlyIf(draft.effort, 'low', 'medium', 'high', 'xhigh', 'max'),
      maxTurns: draft.maxTurns,
      skills: draft.skills?.length ? draft.skills : undefined,
      color: onlyIf(draft.color, 'red', 'blue', 'green', 'yellow', 'purple', 'orange', 'pink', 'cyan'),
    };
    return [{ path: `agents/${name}.md`, text: await withFrontmatter(fields, prompt) }];
  },
};
