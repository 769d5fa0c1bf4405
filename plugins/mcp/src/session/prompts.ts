import type { Result } from '@modelcontextprotocol/sdk/types.js';
import { textOf } from '@troupejs/kit/text';
import { isObject } from '@troupejs/kit/tools';
import * as z from 'zod/mini';
import { readPages } from './pages.ts';
import type { Ask } from './peer.ts';
import { toToolResult } from './result.ts';

export interface RemotePrompt {
  readonly name: string;
  readonly description?: string | null;
  readonly arguments?: readonly { readonly name: string; readonly required?: boolean | null }[] | null;
}

const MOST_PROMPTS = 500;

const promptSchema = z.object({
  name: z.string().check(z.minLength(1)),
  description: z.nullish(z.string()),
  arguments: z.nullish(z.array(z.object({ name: z.string(), required: z.nullish(z.boolean()) }))),
});

export async function listPrompts(ask: Ask): Promise<RemotePrompt[]> {
  const { items } = await readPages(ask, 'prompts/list', 'prompts', MOST_PROMPTS);
  return items.slice(0, MOST_PROMPTS).flatMap((item) => promptSchema.safeParse(item).data ?? []);
}

/** Its messages as one text, within the limits of a result. */
export function promptText({ messages }: Result): string {
  const content = [messages]
    .flat()
    .filter(isObject)
    .map((message) => message.content);
  const result = toToolResult({ content });
  const images = result.content.length - 1;
  return textOf(result) + (images > 0 ? `\n[The prompt's images are left out: ${images}.]` : '');
}
