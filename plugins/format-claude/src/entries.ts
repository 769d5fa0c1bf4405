import { resolve } from 'node:path';
import type { Environment, ToolRule } from '@troupejs/core';
import type { PermissionRule, Subject } from '@troupejs/kit/contracts';
import type { Field, ToolNames } from '@troupejs/kit/formats';
import { SYNONYMS } from './vocabulary.ts';

/** One item of a list of tools or rules: `Read`, `Bash(git log *)`, `mcp__db`. */
export interface Entry {
  readonly text: string;
  readonly field: Field;
  /** A known tool under its usual name, or else as written. */
  readonly name: string;
  /** The canonical tools. Absent for an MCP entry and for an unknown name. */
  readonly tools?: readonly string[];
  readonly specifier?: string;
}

type Reach = Pick<PermissionRule, 'tool' | 'effect'>;

/** What a rule on each tool that takes a specifier is about. */
const REACH: Readonly<Record<string, Reach>> = {
  Bash: { effect: 'execute' },
  Read: { effect: 'read' },
  Edit: { effect: 'write' },
  Write: { effect: 'write', tool: 'write' },
  NotebookEdit: { effect: 'write', tool: 'notebook_edit' },
  Grep: { effect: 'read', tool: 'grep' },
  Glob: { effect: 'read', tool: 'glob' },
  LS: { effect: 'read', tool: 'list' },
  WebFetch: { effect: 'network', tool: 'web_fetch' },
  Agent: { effect: 'delegate' },
  Skill: { tool: 'skill' },
};

/** Claude Code has one of each for all servers, where here each server has its own. */
const RESOURCE_TOOLS = new Map([
  ['ListMcpResourcesTool', 'mcp__*__list_resources'],
  ['ReadMcpResourceTool', 'mcp__*__read_resource'],
]);

export function parseEntry(text: string, field: Field, names: ToolNames): Entry {
  const [, written = text, inner] = /^([^\s(]+)\s*\((.*)\)$/s.exec(text) ?? [];
  const known = names.find(written);
  const name = known
    ? (SYNONYMS[known.name] ?? known.name)
    : (RESOURCE_TOOLS.get(written) ?? written.replace(/^mcp__/i, 'mcp__'));
  return { text, field, name, tools: known?.tools, specifier: inner?.trim() === '*' ? undefined : inner?.trim() };
}

export function isMcp({ name }: Entry): boolean {
  return name.startsWith('mcp__');
}

export function reachOf({ name }: Entry): Reach | undefined {
  return Object.hasOwn(REACH, name) ? REACH[name] : undefined;
}

/** The agents that an `Agent(a, b)` names. */
export function agentsIn({ name, specifier = '' }: Entry): string[] {
  return name === 'Agent' ? specifier.split(',').flatMap((each) => each.trim() || []) : [];
}

/** A name is never split, since a server's may hold `__`: the entry is tried as a whole server and as one tool. */
export function mcpRules({ name, field: { origin } }: Entry, grant: boolean): ToolRule[] {
  const server = name.slice('mcp__'.length).replace(/__\*$/, '');
  const spellings = grant ? [name].filter((each) => !each.endsWith('__*')) : [name, `${name}__*`];
  return [{ grant, server, origin }, ...spellings.map((spelled) => ({ grant, name: spelled, origin }))];
}

/** The rules that an entry stands for. A specifier that cannot be matched refuses the whole tool, and approves nothing. */
export function permissionRules(
  entry: Entry,
  decision: PermissionRule['decision'],
  environment: Environment,
): PermissionRule[] {
  const rule = { decision, text: entry.text, origin: entry.field.origin };
  const isRefusal = decision === 'deny' || decision === 'ask';
  if (isMcp(entry)) {
    if (!isRefusal && entry.name === 'mcp__*') return [];
    return [entry.name, `${entry.name}__*`].map((pattern) => ({
      ...rule,
      effect: 'mcp',
      subject: { type: 'wildcard', pattern },
    }));
  }
  const reach = reachOf(entry);
  if (reach && entry.specifier === undefined) return [{ ...rule, ...reach }];
  if (reach && entry.specifier)
    return subjectsOf(entry, entry.specifier, environment).map((subject) => ({ ...rule, ...reach, subject }));
  return entry.specifier === undefined || isRefusal ? (entry.tools ?? []).map((tool) => ({ ...rule, tool })) : [];
}

function subjectsOf(entry: Entry, specifier: string, environment: Environment): Subject[] {
  switch (entry.name) {
    case 'Bash':
      return [{ type: 'wildcard', pattern: specifier.replace(/\s*:\s*\*$/, ' *') }];
    case 'Agent':
      return agentsIn(entry).map((pattern) => ({ type: 'wildcard', pattern }));
    case 'Skill':
      return [{ type: 'argument', name: 'name', pattern: specifier.replace(/[ :]\*$/, '') }];
    case 'WebFetch':
      return [
        specifier.includes('://')
          ? { type: 'wildcard', pattern: specifier }
          : { type: 'host', pattern: specifier.replace(/^domain:\s*/i, '') },
      ];
    default: {
      const { base, pattern } = anchor(specifier, environment);
      // What holds for everything in a folder also holds for a search that starts at the folder.
      const folder = /^(.+)\/\*\*$/.exec(pattern)?.[1]?.replace(/^[^/]+$/, '/$&');
      return [pattern, ...(folder ? [folder] : [])].map((each) => ({ type: 'gitignore', base, pattern: each }));
    }
  }
}

function anchor(path: string, { cwd, projectRoot, home }: Environment): { base: string; pattern: string } {
  if (path.startsWith('//')) return { base: '/', pattern: path.slice(1) };
  if (path.startsWith('~/')) return { base: home, pattern: path.slice(1) };
  if (path.startsWith('/')) return { base: projectRoot, pattern: path };
  const [, dots, rest] = /^((?:\.\.?\/)+)(.*)$/s.exec(path) ?? [];
  return dots ? { base: resolve(cwd, dots), pattern: `/${rest || '*'}` } : { base: cwd, pattern: path };
}
