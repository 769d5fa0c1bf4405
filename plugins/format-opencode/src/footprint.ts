import { join } from 'node:path';
import type { Footprint, Place } from '@troupejs/kit/formats';
import { userFolder } from './setup.ts';

export const footprint: Footprint = {
  places: (reader) => [
    ...reader
      .projectFolders()
      .flatMap((folder) => ['.opencode', 'opencode.json', 'opencode.jsonc'].map((name) => join(folder, name)))
      .map((path): Place => ({ path, scope: 'project' })),
    { path: userFolder(reader), scope: 'user' },
  ],
  keys: {
    permission: 'permissions',
    permissions: 'permissions',
    tools: 'permissions',
    agent: 'agent',
    agents: 'agent',
    mode: 'agent',
    command: 'command',
    commands: 'command',
    instructions: 'instructions',
    mcp: 'server',
    model: 'setting',
    default_agent: 'setting',
    provider: 'route',
  },
  lostLimits: {
    plugin: 'Troupe does not run OpenCode plugins. Write their limits as "permission" rules.',
    disabled_providers: 'Give Troupe no key for those providers.',
    enabled_providers: 'Give Troupe no key for the other providers.',
    'experimental.primary_tools': 'Turn those tools off in each subagent.',
  },
  unused: {
    '*opencode/tool*/*':
      "Troupe does not run OpenCode's custom tools. Offer it through an MCP server, or as a Troupe plugin.",
  },
};
