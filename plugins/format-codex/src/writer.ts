import { join } from 'node:path';
import type { AgentWriter } from '@troupejs/kit/contracts';
import { onlyIf, spellingsOf } from '@troupejs/kit/formats';
import { userFolder } from './setup.ts';

// It never writes `workspace-write`, which in Codex could give the agent more than its session has.
export const writer: AgentWriter = {
  format: 'codex',
  folders: (environment) => ({ project: join(environment.projectRoot, '.codex'), user: userFolder(environment) }),
  choices: ['apply_patch', 'web_search'],
  always: ['shell_command', 'read_file', 'list_dir', 'grep_files', 'skill', 'mcp'],
  async files({ name, description, prompt, tools, model, effort }) {
    const { stringify } = await import('./toml.ts');
    const { qualified, bare } = spellingsOf(model);
    const has = (tool: string): boolean => tools === 'all' || tools.includes(tool);
    const settings = stringify({
      name,
      description,
      model: qualified?.startsWith('openai/') ? bare : undefined,
      model_reasoning_effort: onlyIf(effort, 'none', 'minimal', 'low', 'medium', 'high', 'xhigh'),
      sandbox_mode: has('apply_patch') ? undefined : 'read-only',
      web_search: has('web_search') ? undefined : 'disabled',
    });
    const instructions = prompt.trim() || description;
    // The library writes each text on one line, which is no way to read a prompt.
    const prose = /'''|[^\P{Cc}\t\n]/u.test(instructions)
      ? stringify({ developer_instructions: instructions })
      : `developer_instructions = '''\n${instructions}\n'''`;
    return [{ path: `agents/${name}.toml`, text: `${settings.trimEnd()}\n${prose.trimEnd()}\n` }];
  },
};
