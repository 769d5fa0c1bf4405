import { defineSlot } from '@troupejs/core';

/**
 * Files and folders, in a project or a home folder, that define agents, confine them or run by themselves.
 * They are listed for every format, installed or not, because the format's own tool reads them too.
 */
// prettier-ignore
export const PROTECTED_NAMES: readonly string[] = [
  '.git', '.gitconfig', '.husky', '.config',
  '.claude', '.claude.json', '.mcp.json', '.firebender', 'firebender.json', '.fx', '.fx.json',
  '.opencode', 'opencode.json', 'opencode.jsonc', '.codex', '.gemini', '.cursor', '.copilot', '.kiro', '.agents',
  '.github/agents', '.github/chatmodes', '.github/hooks', '.github/prompts', '.cursorignore', '.geminiignore',
  '.kiroignore', '.vscode/mcp.json', '.troupe', '.trouperc', '.trouperc.*', 'troupe.config.*',
  '.profile', '.bashrc', '.bash_profile', '.bash_login', '.zshrc', '.zshenv', '.zprofile', '.zlogin', '.envrc',
];

/** More such files, by absolute path: those that a plugin finds out about only when it runs. */
export const protectedPathsSlot = defineSlot<readonly string[]>('protectedPaths');
