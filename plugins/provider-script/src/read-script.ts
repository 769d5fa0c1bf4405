import { messageOf, ModelError } from '@troupejs/core';
import { readTextFile } from '@troupejs/kit/files';
import { parseYaml } from '@troupejs/kit/frontmatter';
import { en } from 'zod/locales';
import * as z from 'zod/mini';
import type { Script } from './script.ts';

const count = z.optional(z.number());
const reply = z.strictObject({
  text: z.optional(z.string()),
  calls: z.optional(z.array(z.strictObject({ name: z.string(), input: z.optional(z.unknown()) }))),
  error: z.optional(z.string()),
  delayMs: count,
  usage: z.optional(z.strictObject({ input: count, output: count, cached: count })),
  costUsd: count,
});
const replies = z.array(
  z.pipe(
    z.transform((value) => (typeof value === 'string' ? { text: value } : value)),
    reply,
  ),
);

/** Reads a script from a YAML or JSON file. */
export function readScript(path: string): Script {
  try {
    const text = readTextFile(path);
    if (text === undefined) throw new Error('There is no such file. The model is named script/PATH.');
    const data = parseYaml(text, 1).value;
    const schema = Array.isArray(data) ? replies : z.record(z.string(), replies);
    const parsed = schema.safeParse(data, { error: en().localeError });
    if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
    return parsed.data;
  } catch (cause) {
    throw new ModelError('final', `Cannot play the script ${path}. ${messageOf(cause)}`, { cause });
  }
}
