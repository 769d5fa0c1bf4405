import type { Result } from '@modelcontextprotocol/sdk/types.js';
import type { JsonSchema } from '@troupejs/core';
import { withoutOldFlags } from '@troupejs/kit/tools';
import * as z from 'zod/mini';
import { readPages } from './pages.ts';
import type { Ask } from './peer.ts';

export interface RemoteTool {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
  /** The server's own claim. */
  readonly readOnly: boolean;
  /** For a tool that is ours, and stands for other requests than a call. */
  readonly serve?: (input: unknown, ask: Ask) => Promise<Result>;
}

export interface Listing {
  /** By name, so that the same tools always make the same prompt. */
  readonly tools: readonly RemoteTool[];
  /** Each ends a sentence that starts with the server. */
  readonly warnings: readonly string[];
}

const MOST_TOOLS = 1000;
const LONGEST_DESCRIPTION = 8000;

// Looser than the SDK's, which refuses a whole list for one faulty tool.
const toolSchema = z.object({
  name: z.string().check(z.minLength(1)),
  description: z.nullish(z.string()),
  inputSchema: z.nullish(z.looseObject({ type: z.optional(z.literal('object')) })),
  annotations: z.nullish(z.object({ readOnlyHint: z.optional(z.unknown()) })),
});

export async function listTools(ask: Ask): Promise<Listing> {
  const [tools, warnings] = [new Map<string, RemoteTool>(), new Set<string>()];
  const { items, isEndless } = await readPages(ask, 'tools/list', 'tools', MOST_TOOLS);
  for (const item of items) {
    const tool = toolSchema.safeParse(item).data;
    if (tool) tools.set(tool.name, toRemoteTool(tool));
    else warnings.add(`lists a tool that is not valid, which is left out: ${JSON.stringify(item).slice(0, 80)}`);
  }
  if (isEndless) warnings.add('never ends its list of tools, so some may be missing.');
  if (items.length > MOST_TOOLS) warnings.add(`has more than ${MOST_TOOLS} tools. The rest are left out.`);
  const kept = [...tools.values()].slice(0, MOST_TOOLS);
  return { tools: kept.sort((a, b) => (a.name < b.name ? -1 : 1)), warnings: [...warnings] };
}

function toRemoteTool({ name, description, inputSchema, annotations }: z.infer<typeof toolSchema>): RemoteTool {
  const text = description?.trim() || name;
  return {
    name,
    description: text.length > LONGEST_DESCRIPTION ? `${text.slice(0, LONGEST_DESCRIPTION)} [cut]` : text,
    parameters: JSON.parse(JSON.stringify(withoutOldFlags({ ...inputSchema, type: 'object' }), withoutForeignPatterns)),
    readOnly: annotations?.readOnlyHint === true,
  };
}

/** A pattern in another language's dialect would fail every call here. The server still checks it. */
function withoutForeignPatterns(key: string, value: unknown): unknown {
  try {
    if (key === 'pattern' && typeof value === 'string') RegExp(value, 'u');
    return value;
  } catch {
    return undefined;
  }
}
