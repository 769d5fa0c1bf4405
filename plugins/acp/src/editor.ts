import type {
  AgentContext,
  CreateElicitationResponse,
  ElicitationSchema,
  PermissionOption,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import type { Services } from '@troupejs/core';
import { maskSecrets, secretValues } from '@troupejs/kit/contracts';

type Filled = Readonly<Record<string, string | readonly string[]>>;
type StreamKind = 'agent_message_chunk' | 'agent_thought_chunk';

/** One session's line to the editor. All that goes through it keeps its order and has its keys masked. */
export class Editor {
  private sent: Promise<unknown> = Promise.resolve();
  private held: { readonly kind: StreamKind; readonly text: string } | undefined;

  constructor(
    private readonly client: AgentContext,
    private readonly services: Services,
    private readonly sessionId: () => string,
  ) {}

  send(update: SessionUpdate): void {
    const params = { sessionId: this.sessionId(), update: this.masked(update) };
    // It fails only when the editor has gone, which ends the run as well.
    this.sent = this.client.notify('session/update', params).catch(() => undefined);
  }

  /** A key may be split between two pieces, so an ending that could start one waits for the next. */
  stream(kind: StreamKind, piece: string): void {
    if (this.held?.kind !== kind) this.endStream();
    const text = maskSecrets(this.services, (this.held?.text ?? '') + piece);
    const cut = Math.min(text.length, ...secretValues(this.services).map((secret) => startOfPartial(text, secret)));
    this.held = { kind, text: text.slice(cut) };
    this.say(kind, text.slice(0, cut));
  }

  endStream(): void {
    if (this.held) this.say(this.held.kind, this.held.text);
    this.held = undefined;
  }

  /** Troupe's own words, as a quotation that sets them apart from the model's. */
  note(message: string): void {
    this.say('agent_message_chunk', `\n\n${message.replace(/^/gm, '> ')}\n\n`);
  }

  /** The id of the option that the user chose, if any. */
  async ask(toolCall: ToolCallUpdate, options: PermissionOption[], signal: AbortSignal): Promise<string | undefined> {
    const params: RequestPermissionRequest = { sessionId: this.sessionId(), ...this.masked({ toolCall, options }) };
    // An editor need not answer a question that was withdrawn, and the next one must not wait behind it.
    const withdrawal = { cancellationSignal: signal, stopWaitingOnCancel: true };
    const { outcome } = await this.client.request('session/request_permission', params, withdrawal);
    return outcome.outcome === 'selected' ? outcome.optionId : undefined;
  }

  /** What the user filled in, unless they declined. */
  async form(message: string, schema: ElicitationSchema, signal: AbortSignal): Promise<Filled | undefined> {
    const params = {
      sessionId: this.sessionId(),
      mode: 'form' as const,
      ...this.masked({ message, requestedSchema: schema }),
    };
    const answer = await this.client.request<CreateElicitationResponse>('elicitation/create', params, {
      cancellationSignal: signal,
      stopWaitingOnCancel: true,
    });
    return answer.action === 'accept' ? { ...(answer.content as Filled | undefined) } : undefined;
  }

  async caughtUp(): Promise<void> {
    this.endStream();
    await this.sent;
  }

  masked<T>(value: T): T {
    const mask = (_: string, each: unknown): unknown =>
      typeof each === 'string' ? maskSecrets(this.services, each) : each;
    return JSON.parse(JSON.stringify(value, mask)) as T;
  }

  private say(sessionUpdate: StreamKind, text: string): void {
    if (text) this.send({ sessionUpdate, content: { type: 'text', text } });
  }
}

/** Where the longest ending of `text` that begins `secret` starts. */
function startOfPartial(text: string, secret: string): number {
  let start = Math.max(0, text.length - secret.length + 1);
  while (!secret.startsWith(text.slice(start))) start++;
  return start;
}
