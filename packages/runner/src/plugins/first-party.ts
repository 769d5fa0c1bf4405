import agentCommands from '@troupejs/agent-commands';
import auth from '@troupejs/auth';
import chat from '@troupejs/chat';
import commands from '@troupejs/commands';
import context from '@troupejs/context';
import type { Plugin } from '@troupejs/core';
import doctor from '@troupejs/doctor';
import { models } from '@troupejs/kit/models';
import masking from '@troupejs/masking';
import permissions from '@troupejs/permissions';
import providerScript from '@troupejs/provider-script';
import scenarios from '@troupejs/scenarios';
import sessions from '@troupejs/sessions';
import subagents from '@troupejs/subagents';
import skills from '@troupejs/skills';
import slips from '@troupejs/slips';
import toolsCode from '@troupejs/tools-code';
import toolsFiles from '@troupejs/tools-files';
import toolsShell from '@troupejs/tools-shell';
import toolsWeb from '@troupejs/tools-web';
import toolsWorkflow from '@troupejs/tools-workflow';
import undo from '@troupejs/undo';

/** What every runner has. */
export const BUILT_IN: readonly Plugin[] = [
  // Services
  models,
  auth,
  context,
  permissions,
  providerScript,
  sessions,
  subagents,
  agentCommands,
  chat,
  // Tools
  toolsFiles,
  toolsShell,
  toolsWeb,
  toolsCode,
  toolsWorkflow,
  skills,
];

/** Every runner has these too. They are brought and not listed, so a user's own plugin may have the same name. */
export const BROUGHT: readonly Plugin[] = [commands, doctor, masking, scenarios, slips, undo];

/** These give way to a user's own plugin of the same name, which people wrote before Troupe had one. */
export const YIELDING: readonly string[] = ['provider-amazon-bedrock', 'provider-google-vertex', 'provider-azure'];

/** Where each first-party format keeps a project's agents. */
export const FORMAT_FOLDERS: Readonly<Record<string, readonly string[]>> = {
  claude: ['.claude/agents'],
  firebender: ['.firebender/agents', 'firebender.json'],
  opencode: ['.opencode/agent', '.opencode/agents', 'opencode.json', 'opencode.jsonc'],
  fx: ['.fx/agents'],
  codex: ['.codex/agents'],
  gemini: ['.gemini/agents'],
  copilot: ['.github/agents', '.github/chatmodes'],
  cursor: ['.cursor/agents'],
  kiro: ['.kiro/agents'],
};

/** Loaded when they are installed beside the runner. With no configuration, the first provider with a key is used. */
export const OPTIONAL: readonly string[] = [
  ...Object.keys(FORMAT_FOLDERS).map((format) => `format-${format}`),
  ...['anthropic', 'openai', 'google', 'amazon-bedrock', 'google-vertex', 'azure', 'compatible'].map(
    (provider) => `provider-${provider}`,
  ),
  'mcp',
  'sandbox',
  'acp',
  'structured-output',
  'telemetry',
  'mcp-serve',
  'tighten',
].map((name) => `@troupejs/${name}`);
