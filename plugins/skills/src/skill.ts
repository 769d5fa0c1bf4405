import { basename, dirname } from 'node:path';
import { toParts, zeroBased } from '@troupejs/kit/commands';
import type { Invocation } from '@troupejs/kit/contracts';
import { parseFrontmatter } from '@troupejs/kit/frontmatter';
import { oneLine } from '@troupejs/kit/text';

const LONGEST_DESCRIPTION = 1024;
const KEYS = { restricting: ['disable-model-invocation'], other: ['name', 'description', 'user-invocable'] };

export interface Skill {
  readonly name: string;
  /** Others that it answers to: its folder's, and those without a plugin's prefix. */
  readonly aliases: readonly string[];
  readonly description: string;
  readonly path: string;
  /** The instructions as they are preloaded. Nothing in them is run or expanded. */
  readonly text: string;
  readonly hint?: string;
  /** The instructions for one use. */
  readonly prepare: (argument: string) => Promise<Invocation>;
  /** It is one of a format's commands, and has no folder of its own. */
  readonly isCommand?: boolean;
  readonly forModel: boolean;
  readonly forUser: boolean;
}

/** Throws when the file cannot be used. */
export function parseSkill(source: string, path: string, filesAt: string, prefix?: string): Skill {
  const { data, body, problems } = parseFrontmatter(source, KEYS);
  const error = problems.find(({ severity }) => severity === 'error');
  if (error) throw new Error(error.message);
  if (body === '') throw new Error('it holds no instructions. Write them below the frontmatter.');
  const field = (key: string): string => {
    const value = data?.children?.get(key)?.value;
    return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
  };
  const qualified = (name: string): string => (prefix ? `${prefix}:${name}` : name);
  const folder = basename(dirname(path));
  const own = oneLine(field('name') || folder);
  const firstParagraph = body.split(/\n\s*\n/).find((paragraph) => !/^#.*$/.test(paragraph)) ?? '';
  const heading = `The skill "${qualified(own)}". Its files are in ${filesAt}\n\n`;
  return {
    name: qualified(own),
    aliases: [qualified(folder), own, folder],
    description: oneLine(field('description') || firstParagraph, LONGEST_DESCRIPTION),
    path,
    text: heading + body,
    hint: field('argument-hint') || undefined,
    prepare: async (argument) => ({ parts: [heading, ...toParts(body, zeroBased(argument))] }),
    forModel: /^(|false|no|off)$/i.test(field('disable-model-invocation')),
    forUser: !/^(false|no|off)$/i.test(field('user-invocable')),
  };
}
