import { relative } from 'node:path';
import { slots, TroupeError, type Environment, type Services } from '@troupejs/core';
import type { RunFlag } from '@troupejs/kit/contracts';
import { FormatReader, ToolNames } from '@troupejs/kit/formats';
import { agentsIn, isMcp, parseEntry, reachOf, type Entry } from './entries.ts';
import { TOOLS } from './vocabulary.ts';

type Decision = 'allow' | 'deny';

export const TOOL_FLAGS = [
  ['--allowedTools', 'allow'],
  ['--allowed-tools', 'allow'],
  ['--disallowedTools', 'deny'],
  ['--disallowed-tools', 'deny'],
] as const;

/** Claude Code's lists of tools, put into the words of `--allow` and `--deny`, so that they bind every format. */
export function toolFlag(flag: string, decision: Decision, services: Services): RunFlag {
  const read = (list: string): { entries: Entry[]; names: ToolNames } => {
    const own = Object.fromEntries(services.all(slots.tool).map(({ name }) => [name, [name]]));
    const names = new ToolNames({ ...own, ...TOOLS }, services);
    const field = new FormatReader(services).data({ path: '', scope: 'user' }, list);
    return { entries: splitList(list).map((text) => parseEntry(text, field, names)), names };
  };
  return {
    flags: `${flag} <tools>`,
    description: `--${decision} in Claude Code's words, such as "Bash(git log:*),Edit"`,
    hidden: flag.endsWith('-tools'),
    continues(argument) {
      const { entries, names } = read(argument);
      const isTool = (entry: Entry): boolean =>
        entry.tools !== undefined || isMcp(entry) || /^\w+\(/.test(entry.text) || names.suggest(entry.name) !== '';
      return entries.some(isTool) && entries.every((entry) => isTool(entry) || /^[A-Z][a-z]\w+$/.test(entry.text));
    },
    async apply(lists, options, warn) {
      const rules = lists.map(read).flatMap(({ entries, names }) =>
        entries.flatMap((entry) => {
          if (entry.tools || isMcp(entry)) return rulesOf(entry, decision, services.environment);
          const hint = names.suggest(entry.name);
          const problem = `${flag} names "${entry.text}", which is not a known tool.${hint}`;
          // A slip would leave open what was meant to be closed.
          if (/[^\w-]/.test(entry.name) || (hint && decision === 'deny')) {
            throw new TroupeError('bad-rule', `${problem} Write NAME or NAME(PATTERN), with commas between them.`);
          }
          warn(`${problem} It has no effect.`);
          return [];
        }),
      );
      const all = [...(options.permissions?.[decision] ?? []), ...rules];
      return { ...options, permissions: { ...options.permissions, [decision]: all } };
    },
  };
}

/** At commas and spaces outside parentheses. A list may also be written as in JSON, or with quotes around its items. */
function splitList(list: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of list) {
    if (character === '(') depth++;
    if (depth <= 0 && /[\s,"'[\]]/.test(character)) items.push('');
    else items[items.length - 1] += character;
    if (character === ')') depth--;
  }
  return items.filter(Boolean);
}

function rulesOf(entry: Entry, decision: Decision, environment: Environment): string[] {
  const { name, specifier, tools = [] } = entry;
  if (isMcp(entry)) return [entry.specifier === undefined ? name : entry.text];
  if (specifier === undefined || tools.length === 0) return tools.map(() => name);
  if (name === 'Agent') return agentsIn(entry).map((agent) => `${name}(${agent})`);
  const effect = reachOf(entry)?.effect;
  // As in the settings, a pattern that cannot be matched refuses the whole tool, and approves nothing.
  if (!effect) return decision === 'deny' ? [name] : [];
  if (effect !== 'read' && effect !== 'write') return [`${name}(${specifier.replace(/\s*:\s*\*$/, ':*')})`];
  const path = anchored(specifier, environment);
  // A file that may not be read may not be written either.
  return [`${name}(${path})`, ...(name === 'Read' && decision === 'deny' ? [`Edit(${path})`] : [])];
}

/** To Claude Code `/src` is in the project and `src` in the working folder. Troupe's rules read both otherwise. */
function anchored(path: string, { cwd, projectRoot }: Environment): string {
  if (/^(\/|~|\.\.?)\//.test(path) || path === '') return path;
  if (path.startsWith('/')) return `${relative(cwd, projectRoot) || '.'}${path}`;
  if (cwd === projectRoot) return path;
  return /\/./.test(path) ? `./${path}` : `./**/${path}`;
}
