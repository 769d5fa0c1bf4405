import { join } from 'node:path';
import type { ToolRule } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import { grant, slugOf, types, type Field } from '@troupejs/kit/formats';
import type { Setup } from './setup.ts';
import { hasTool, type ToolLists } from './tools.ts';

const MOST_LINES = 200;
const MOST_BYTES = 25 * 1024;

export interface Memory {
  readonly prompt: string;
  readonly tools: readonly ToolRule[];
  readonly layer: PermissionLayer;
}

/** The notes that an agent keeps between runs. Tools that it gets only for them reach only their folder. */
export function readMemory(field: Field, name: string, lists: ToolLists, { reader, user }: Setup): Memory | undefined {
  const kind = field.lenient(types.oneOf('user', 'project', 'local'));
  if (!kind) return undefined;
  if (kind === 'user' && !reader.trusts(field.place, `let "${name}" keep notes in your home folder`)) return undefined;
  const parent = kind === 'user' ? user : join(reader.environment.projectRoot, '.claude');
  const base = join(parent, kind === 'local' ? 'agent-memory-local' : 'agent-memory');
  const own = /^\w[\w -]*$/.test(name) ? name : slugOf(name);
  const path = join(base, own, 'MEMORY.md');
  const notes = reader.textFor(field, { path, scope: kind === 'user' ? 'user' : 'project' }, { optional: true });

  const added = ['read', 'write', 'edit'].filter((tool) => !hasTool(lists, tool));
  const rule = { text: `memory: ${kind}, which opens only ${join(base, own)}`, origin: field.origin };
  const layer = added.flatMap((tool): PermissionRule[] => [
    { ...rule, decision: 'deny', tool },
    { ...rule, decision: 'defer', tool, subject: { type: 'gitignore', base, pattern: `/${own}` } },
  ]);
  const advice = `You have a memory that lasts between conversations, in ${path}. Keep there, briefly, what will help next time.`;
  return { prompt: [advice, head(notes ?? '')].join('\n\n').trim(), tools: grant(added, field.origin), layer };
}

function head(text: string): string {
  return Buffer.from(text.split(/\r?\n/, MOST_LINES).join('\n')).toString('utf8', 0, MOST_BYTES);
}
