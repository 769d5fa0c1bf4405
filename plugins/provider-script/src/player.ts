import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError, type AssistantPart, type ModelEvent, type ModelRequest, type Provider } from '@troupejs/core';
import { sizeOf } from '@troupejs/kit/models';
import type { Script, ScriptedReply } from './script.ts';

/** A provider that plays the script which `scriptFor` gives for a model's id. Nothing ever falls back to it. */
export function createScriptProvider(scriptFor: (id: string) => Script | Promise<Script>, name = 'script'): Provider {
  const played = new Map<string, number>();
  const conversations = new Map<string, string[]>();
  return {
    name,
    resolve: (wanted, selected) => (sizeOf(wanted) ? selected : undefined),
    describe: () => ({ priced: true }),
    async *stream(request) {
      const speaker = request.purpose ?? request.agent;
      const key = `${request.session} ${speaker}`;
      const turn = played.get(key) ?? 0;
      played.set(key, turn + 1);
      const earlier = conversations.get(speaker) ?? [];
      if (turn === 0) conversations.set(speaker, [...earlier, request.session]);
      const ordinal = (turn === 0 ? earlier.length : earlier.indexOf(request.session)) + 1;
      const reply = repliesFor(await scriptFor(request.model.id), request, ordinal)[turn];
      if (reply !== undefined) return yield* play(reply, request.signal);
      throw new ModelError('final', `${request.model.name} has no reply ${turn + 1} for ${speaker}. Add one.`);
    },
  };
}

function repliesFor(script: Script, { agent, purpose }: ModelRequest, ordinal: number): readonly ScriptedReply[] {
  const lists = new Map<string, readonly ScriptedReply[]>(
    Array.isArray(script) ? [['*', script]] : Object.entries(script),
  );
  const names = [agent, agent.slice(agent.indexOf(':') + 1)];
  const keys = purpose === undefined ? [...names.map((each) => `${each}#${ordinal}`), ...names, '*'] : [purpose];
  return keys.map((key) => lists.get(key)).find(Boolean) ?? [];
}

async function* play(reply: ScriptedReply, signal: AbortSignal): AsyncIterable<ModelEvent> {
  const { text, calls = [], error, delayMs, usage, costUsd = 0 } = typeof reply === 'string' ? { text: reply } : reply;
  if (delayMs) await sleep(delayMs, undefined, { signal });
  if (error !== undefined) throw new ModelError('final', error);
  for (const word of text?.match(/\s*\S+|\s+/g) ?? []) yield { type: 'delta', kind: 'text', text: word };
  const content: AssistantPart[] = text ? [{ type: 'text', text }] : [];
  for (const { name, input = {} } of calls) {
    content.push({ type: 'tool-call', id: `call_${randomUUID().slice(0, 8)}`, name, input });
  }
  yield {
    type: 'finish',
    reply: { content, stop: 'end', usage: { input: 0, output: 0, cached: 0, ...usage }, costUsd },
  };
}
