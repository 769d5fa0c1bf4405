import type { ToolCall, ToolSpec } from '@troupejs/core';
import { isObject } from '@troupejs/kit/tools';
import { toolMeant } from './names.ts';

type Written = Pick<ToolCall, 'name' | 'input'>;

const FUNCTION = /^<function=([^>]+)>([^]*)<\/function>$/;
const PARAMETER = /<parameter=([^>]+)>\n?([^]*?)\n?<\/parameter>/g;
const MARKERS = /<\/?tool_call>|<function=|<invoke name=|\[TOOL_CALLS\]|<\|(python_tag|tool_call)/;
const JSON_CALL = /\{\s*"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"/g;
const CODE = /```[^]*?```|`[^`\n]*`/g;

/** The calls of a text that holds nothing else, which is what a server sends when it has failed to parse them. */
export function callsWrittenIn(text: string, tools: readonly ToolSpec[]): Written[] | undefined {
  if (!/^\s*<(tool_call>|function=)/.test(text)) return undefined;
  const blocks = text.split(/<\/?tool_call>|(?<=<\/function>)/).flatMap((block) => block.trim() || []);
  const calls = blocks.flatMap((block) => readTags(block) ?? readJson(block) ?? []);
  const isWhole = calls.length === blocks.length && calls.every(({ name }) => toolMeant(name, tools));
  return isWhole && calls.length > 0 ? calls : undefined;
}

/** Whether a text may be an attempt at a call. One that only quotes a call, as code among prose, is not. */
export function mayBeCall(text: string, tools: readonly ToolSpec[]): boolean {
  const unfenced = text.trim().replace(/^```\w*\n((?:(?!```)[^])*)```$/, '$1');
  const call = readJson(unfenced);
  if (call) return toolMeant(call.name, tools) !== undefined;
  const prose = unfenced.replace(CODE, '');
  return MARKERS.test(prose) || [...prose.matchAll(JSON_CALL)].some(([, name = '']) => toolMeant(name, tools));
}

function readTags(block: string): Written | undefined {
  const [, name, body = ''] = FUNCTION.exec(block) ?? [];
  if (name === undefined) return undefined;
  if (body.trimStart().startsWith('{')) return readJson(`{"name": ${JSON.stringify(name)}, "arguments": ${body}}`);
  if (body.replace(PARAMETER, '').trim()) return undefined;
  return { name, input: Object.fromEntries([...body.matchAll(PARAMETER)].map(([, key, value]) => [key, value])) };
}

function readJson(block: string): Written | undefined {
  try {
    const parsed: unknown = JSON.parse(block);
    if (!isObject(parsed) || typeof parsed.name !== 'string') return undefined;
    const given = parsed.arguments ?? parsed.parameters;
    const input: unknown = typeof given === 'string' ? JSON.parse(given) : given;
    return isObject(input) ? { name: parsed.name, input } : undefined;
  } catch {
    return undefined;
  }
}
