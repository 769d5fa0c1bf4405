import { randomUUID } from 'node:crypto';
import { CLIENT_CAPABILITIES_META_KEY, inputRequired, inputResponse } from '@modelcontextprotocol/server';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { CallToolResult, ClientCapabilities, InputRequiredResult } from '@modelcontextprotocol/server';
import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/server';
import type { Line } from './call.ts';
import { hasForms, PATIENCE_MS, reportOn, type Request } from './standing-line.ts';

type Reply = Promise<CallToolResult | InputRequiredResult>;
type Work = (line: Line) => Promise<CallToolResult>;

interface OpenForm {
  readonly form: ElicitRequestFormParams;
  readonly settle: (answer: ElicitResult) => void;
}

/** From the protocol of 2026-07-28, a form ends the request, and the host sends another with the answer. The run waits. */
export class Rounds {
  /** By the state that the host has to send back. Each is good for one answer to one form. */
  private readonly waiting = new Map<unknown, (request: Request) => Reply>();

  begin(first: Request, work: Work): Reply {
    const stop = new AbortController();
    const forms: OpenForm[] = [];
    let current: Request | undefined;
    let wake = (): void => undefined;
    const ask: Line['ask'] = (form, signal) =>
      new Promise((settle) => {
        forms.push({ form, settle });
        signal.addEventListener('abort', () => settle({ action: 'cancel' }), { once: true });
        wake();
      });
    const capabilities = Reflect.get(first.envelope ?? {}, CLIENT_CAPABILITIES_META_KEY) as ClientCapabilities;
    const result = work({
      signal: stop.signal,
      report: (progress, message) => current && reportOn(current, progress, message),
      ask: hasForms(capabilities) ? ask : undefined,
    });

    const round = async (request: Request): Reply => {
      const cancel = (): void => stop.abort();
      current = request;
      request.signal.addEventListener('abort', cancel);
      if (request.signal.aborted) cancel();
      const asked = new Promise<void>((resolve) => (forms.length > 0 ? resolve() : (wake = resolve)));
      const ended = await Promise.race([result, asked]);
      request.signal.removeEventListener('abort', cancel);
      current = undefined;
      return ended ?? this.hold(forms.shift() as OpenForm, round, cancel);
    };
    return round(first);
  }

  resume(request: Request): Reply {
    const goOn = this.waiting.get(request.requestState());
    if (goOn) return goOn(request);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'That call is no longer waiting. Make it again.');
  }

  private hold(
    { form, settle }: OpenForm,
    round: (request: Request) => Reply,
    cancel: () => void,
  ): InputRequiredResult {
    const requestState = randomUUID();
    const expiry = setTimeout(() => this.waiting.delete(requestState) && cancel(), PATIENCE_MS).unref();
    this.waiting.set(requestState, (request) => {
      this.waiting.delete(requestState);
      clearTimeout(expiry);
      const answer = inputResponse(request.inputResponses, 'form');
      settle(answer.kind === 'elicit' ? (answer as ElicitResult) : { action: 'cancel' });
      return round(request);
    });
    return inputRequired({ inputRequests: { form: inputRequired.elicit(form) }, requestState });
  }
}
