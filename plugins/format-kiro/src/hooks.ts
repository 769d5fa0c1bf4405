import { matchesWildcard } from '@troupejs/core';
import type { Hook, HookDialect, SpokenCall } from '@troupejs/kit/contracts';
import { types, type Field, type FormatReader } from '@troupejs/kit/formats';
import { readHooks, usualAnswer, usualInput } from '@troupejs/kit/hooks';
import { textOf } from '@troupejs/kit/text';
import { INTERNAL_NAMES } from './vocabulary.ts';

const TIMEOUT_MS = 30_000;

export function readKiroHooks(field: Field, reader: FormatReader): Hook[] {
  return readHooks(field, reader, {
    format: 'kiro',
    events: {
      agentSpawn: 'session-start',
      userPromptSubmit: 'prompt',
      preToolUse: 'before-call',
      postToolUse: 'after-call',
      stop: 'stop',
    },
    alsoAfterFailures: true,
    details: (entry) => ({ timeoutSeconds: (entry.get('timeout_ms').lenient(types.positive) ?? TIMEOUT_MS) / 1000 }),
  });
}

export const dialect: Omit<HookDialect, 'format'> = {
  isAbout({ matcher }, occasion) {
    if (matcher === '' || !('call' in occasion)) return true;
    const { mcp } = occasion.call.real.tool;
    const names = [nameOf(occasion.call), ...(mcp ? [`@${mcp.server}`, mcp.tool] : [occasion.call.name, '@builtin'])];
    return matcher.split('|').some((pattern) => names.some((name) => matchesWildcard(pattern.trim(), name)));
  },
  input: (hook, occasion, run) => ({
    ...usualInput(hook, occasion, run),
    ...('call' in occasion && { tool_name: nameOf(occasion.call), tool_input: inputOf(occasion.call) }),
    ...('result' in occasion && {
      tool_response: { success: !occasion.result.isError, result: [textOf(occasion.result)] },
    }),
    ...('answer' in occasion && { assistant_response: occasion.answer }),
  }),
  variables: () => ({}),
  answer(output, { moment }) {
    const isContext = moment === 'session-start' || moment === 'prompt' || moment === 'child-start';
    return isContext ? { context: output.text || undefined } : usualAnswer(output);
  },
};

function nameOf({ name, real: { tool } }: SpokenCall): string {
  return tool.mcp ? `@${tool.mcp.server}/${tool.mcp.tool}` : (INTERNAL_NAMES.get(name) ?? name);
}

function inputOf({ name, input }: SpokenCall): object {
  return name === 'read' ? { ...input, operations: [{ mode: 'Line', path: input.path }] } : input;
}
