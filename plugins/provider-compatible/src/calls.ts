import { randomUUID } from 'node:crypto';
import type { StreamPart } from '@troupejs/kit/ai-sdk';
import { textField } from '@troupejs/kit/direct';

export interface CallFragment {
  readonly index?: number | null;
  readonly id?: string | number | null;
  readonly function?: { readonly name?: string | null; readonly arguments?: unknown } | null;
  readonly extra_content?: { readonly google?: { readonly thought_signature?: string | null } | null } | null;
}

interface Arriving {
  readonly index: CallFragment['index'];
  id: CallFragment['id'];
  usedId?: string;
  name?: string;
  input: string;
  thoughtSignature?: string | null;
}

/** Puts a reply's calls together from their fragments. */
export class CallGatherer {
  private readonly calls: Arriving[] = [];

  add(fragment: CallFragment): StreamPart[] {
    const call = this.callFor(fragment);
    const name = fragment.function?.name;
    const piece = argumentsIn(fragment.function);
    call.input += piece;
    call.id ||= fragment.id;
    call.thoughtSignature ??= fragment.extra_content?.google?.thought_signature;
    if (call.name) return [{ type: 'tool-input-delta', id: this.idOf(call), delta: piece }];
    if (!name) return [];
    call.name = textField(name, 'name');
    return [
      { type: 'tool-input-start', id: this.idOf(call), toolName: call.name },
      { type: 'tool-input-delta', id: this.idOf(call), delta: call.input },
    ];
  }

  finish(): StreamPart[] {
    // Some servers end with a fragment that has nothing in it.
    const made = this.calls.filter(({ name, input }) => name !== undefined || input !== '');
    return made.map((call) => ({
      type: 'tool-call',
      toolCallId: this.idOf(call),
      toolName: textField(call.name, 'name'),
      input: call.input,
      providerMetadata: call.thoughtSignature ? { compatible: { thoughtSignature: call.thoughtSignature } } : undefined,
    }));
  }

  /** Some servers give every call the index 0, or none, and some repeat a call's name in each of its fragments. */
  private callFor(fragment: CallFragment): Arriving {
    const { index, id, function: called } = fragment;
    const atIndex = this.calls.filter((call) => call.index === (index ?? call.index));
    const known = atIndex.findLast((call) => !id || call.id === id) ?? (called?.name ? undefined : atIndex.at(-1));
    if (known && !startsAnother(fragment, known)) return known;
    const call = { index, id, input: '' };
    this.calls.push(call);
    return call;
  }

  /** Some servers give no ids, and some give all calls the same. */
  private idOf(call: Arriving): string {
    const id = typeof call.id === 'number' ? String(call.id) : call.id;
    const isFree = id && !this.calls.some(({ usedId }) => usedId === id);
    call.usedId ??= isFree ? textField(id, 'id') : `call_${randomUUID().replaceAll('-', '')}`;
    return call.usedId;
  }
}

function startsAnother({ function: called }: CallFragment, { name, input }: Arriving): boolean {
  if (!called?.name || !name) return false;
  return called.name !== name || (argumentsIn(called).trimStart().startsWith('{') && isWholeJson(input));
}

function argumentsIn(called: CallFragment['function']): string {
  const given = called?.arguments;
  return typeof given === 'object' && given ? JSON.stringify(given) : textField(given ?? '', 'arguments');
}

function isWholeJson(text: string): boolean {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}
