import { join } from 'node:path';
import type { Footprint, Place } from '@troupejs/kit/formats';
import { userFolder } from './setup.ts';

/** The rest of the user's folder is Claude Code's own state. */
const OF_THE_USER = ['settings.json', 'CLAUDE.md', 'agents', 'commands', 'skills', 'rules', 'output-styles'];

export const footprint: Footprint = {
  places: (reader) => [
    ...reader
      .projectFolders()
      .flatMap((folder) => ['.claude', 'CLAUDE.md', 'CLAUDE.local.md', '.mcp.json'].map((name) => join(folder, name)))
      .map((path): Place => ({ path, scope: 'project' })),
    ...OF_THE_USER.map((name): Place => ({ path: join(userFolder(reader), name), scope: 'user' })),
  ],
  keys: {
    'permissions.allow': 'permissions',
    'permissions.ask': 'permissions',
    'permissions.deny': 'permissions',
    'permissions.defaultMode': 'setting',
    'permissions.additionalDirectories': 'setting',
    'hooks.*': 'hook',
    disableAllHooks: 'hook',
    'enabledPlugins.*': 'plugin',
    enableAllProjectMcpServers: 'server',
    enabledMcpjsonServers: 'server',
    disabledMcpjsonServers: 'server',
    agent: 'setting',
    env: 'setting',
    model: 'setting',
    effortLevel: 'setting',
    language: 'setting',
    outputStyle: 'setting',
    apiKeyHelper: 'route',
    modelOverrides: 'route',
  },
  lostLimits: {
    'sandbox.enabled': 'Set "sandbox" to true under "permissions" in Troupe\'s configuration.',
    'permissions.disableBypassPermissionsMode': 'Write deny rules, which hold in every mode.',
    allowManagedHooksOnly: 'Trust no project whose hooks should not run.',
    allowManagedPermissionRulesOnly: 'Trust no project whose approvals should not count.',
    allowedMcpServers: 'Deny the other servers with a rule such as mcp__NAME.',
    deniedMcpServers: 'Deny those servers with a rule such as mcp__NAME.',
    availableModels: 'Map the other models with "models" in Troupe\'s configuration.',
    ignorePatterns: 'Write each as a rule such as Read(PATTERN) under "permissions.deny".',
  },
  unused: { '*/output-styles/*': 'It is not the style that "outputStyle" names. Name it there to use it.' },
};
