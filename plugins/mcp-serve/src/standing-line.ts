import type { ClientCapabilities, ServerContext } from '@modelcontextprotocol/server';
import type { Line } from './call.ts';

export type Request = ServerContext['mcpReq'];

/** How long a form waits for a person. */
export const PATIENCE_MS = 60 * 60 * 1000;

/** Up to the protocol of 2025-11-25, a call is one request, during which the server may send its own. */
export function standingLine(request: Request, capabilities: ClientCapabilities | undefined): Line {
  const ask: Line['ask'] = (params, signal) =>
    request
      .send({ method: 'elicitation/create', params }, { signal, timeout: PATIENCE_MS })
      .catch(() => ({ action: 'cancel' }));
  return {
    signal: request.signal,
    report: (progress, message) => reportOn(request, progress, message),
    ask: hasForms(capabilities) ? ask : undefined,
  };
}

/** A host that names no kind of elicitation has forms. */
export function hasForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

export function reportOn({ _meta, notify, signal }: Request, progress: number, message: string): void {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined || signal.aborted) return;
  // It fails only when the host has gone, which ends the call anyway.
  notify({ method: 'notifications/progress', params: { progressToken, progress, message } }).catch(() => undefined);
}
