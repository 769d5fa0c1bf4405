import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Receipt, Services } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';
import { oneLine } from '@troupejs/kit/text';

const HOW_TO_APPROVE = 'The user can approve such calls in advance, with --allow on "troupe mcp serve".';

/** Some hosts show their model only the text, so that also says whatever went wrong. */
export function resultOf(receipt: Receipt): CallToolResult {
  const { status, reason = '', text } = receipt;
  const ending = status === 'done' ? [] : [`${status}: ${reason}`, ...(status === 'denied' ? [HOW_TO_APPROVE] : [])];
  const remarks = [...new Set(refusalsIn(receipt)), ...ending].join('\n');
  const texts = [text || `${receipt.agent} gave no answer.`, remarks].filter(Boolean);
  return {
    content: texts.map((each) => ({ type: 'text', text: each })),
    structuredContent: { ...receipt },
    isError: status !== 'done',
  };
}

function refusalsIn({ agent, denials, children }: Receipt): string[] {
  const own = denials.map(({ tool, reason }) => oneLine(`${tool} was refused for ${agent}: ${reason}`, 400));
  return [...own, ...children.flatMap(refusalsIn)];
}

export function failure(text: string): CallToolResult {
  return { content: [{ type: 'text', text }], isError: true };
}

/** The same data, without any known key. */
export function masked<T>(services: Services, data: T): T {
  const mask = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? maskSecrets(services, value) : value;
  return JSON.parse(JSON.stringify(data, mask)) as T;
}
