import { messageOf, ModelError, TroupeError, type Model } from '@troupejs/core';
import { maskSecrets } from '../contracts/index.ts';
import { oneLine } from '../text/terminal.ts';
import type { Service } from './service.ts';

/** What went wrong, from whichever shape the SDK, the service or the network gave it. */
export interface Failure {
  readonly status: number | undefined;
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** The network's code, when no whole answer came. */
  readonly code: string | undefined;
  /** The service's own sentence, and all that it sent. */
  readonly message: string;
  readonly body: string;
}

interface Thrown {
  readonly statusCode?: number;
  readonly code?: unknown;
  readonly responseHeaders?: Record<string, string>;
  readonly responseBody?: string;
  readonly cause?: Thrown;
}

// Gateways pass their upstream's errors on, so every service is read for every vendor's wording.
const QUOTA =
  /billing_error|spend_limit|credit.balance|insufficient_quota|usage_limit_exceeded|"quotaId":\s*"[^"]*(PerDay|Daily)|limit: 0\b/i;
const BAD_KEY = /API_KEY_INVALID|API key not valid|authentication_error/;
const OVERFLOW =
  /prompt is too long|request_too_large|context_length_exceeded|exceeds? (the )?(available )?context|exceed_context_size|maximum context length|input token count.*exceeds/i;
const OUR_FAULT = /invalid_request|AI_(InvalidArgument|InvalidPrompt|UnsupportedFunctionality|Load\w+)Error/;
const NO_TOOLS = /--jinja|--enable-auto-tool-choice|--tool-call-parser|does not support tools/;
const TOOLS_ADVICE =
  'Choose a model that can call tools. llama.cpp needs --jinja for that, and vLLM --enable-auto-tool-choice with --tool-call-parser.';

export function readFailure(error: unknown, service: Service): Failure {
  const thrown = (typeof error === 'object' ? (error ?? {}) : {}) as Thrown;
  const causes = [thrown, thrown.cause, thrown.cause?.cause];
  const own = causes.find((each) => TroupeError.is(each));
  if (own) throw ModelError.is(own) ? own : new ModelError('final', own.message);
  const code = causes.map((each) => each?.code).find((each) => typeof each === 'string' && /^[A-Z_]+$/.test(each));
  const status = thrown.statusCode ?? (typeof thrown.code === 'number' ? thrown.code : undefined);
  const body = maskSecrets(
    service.services,
    thrown.responseBody || `${messageOf(error)} ${JSON.stringify(error, ['name', 'type', 'code'])}`,
  );
  const quoted = /"(?:message|error|detail)":\s*("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4})+")/i.exec(body)?.[1];
  const said = quoted ? (JSON.parse(oneLine(quoted, Infinity)) as string) : thrown.responseBody || messageOf(error);
  return {
    status: status === 200 ? undefined : status,
    headers: thrown.responseHeaders ?? {},
    code: thrown.responseBody ? undefined : (code as string | undefined),
    message: oneLine(maskSecrets(service.services, said), 400).replace(/(?<![.!?…])$/, '.'),
    body,
  };
}

export function explain(failure: Failure, model: Model, service: Service): ModelError {
  const { status = 0, headers, code, message, body } = failure;
  const said = `${model.name} ${status ? `answered ${status}` : 'failed'}: ${message}`;
  const address = service.baseUrlSource;
  const final = (advice: string): ModelError => new ModelError('final', `${said} ${advice}`);
  const transient = (): ModelError => new ModelError('transient', said, { retryAfterMs: delayOf(failure) });

  if (code) return unreachable(code, service);
  if (status >= 300 && status < 400)
    return final(`Keys never follow a redirect. If it is right, put its target in ${address}.`);
  if (QUOTA.test(body) || (status === 402 && !headers['retry-after'])) {
    return final('The account is out of quota or credit. Check its billing, or choose another model with --model.');
  }
  if (status === 401 || status === 403 || BAD_KEY.test(body)) return final(service.keyAdvice);
  if (headers['x-should-retry'] === 'false' && !OVERFLOW.test(body)) return new ModelError('final', said);
  if (headers['x-should-retry'] === 'true' || status === 429 || /rate_limit/.test(body)) return transient();
  if (status === 413 || OVERFLOW.test(body)) return new ModelError('overflow', said);
  if (NO_TOOLS.test(body)) return final(TOOLS_ADVICE);
  if (status === 404 || /model_not_found|not a valid model/.test(body)) {
    return final(
      `Check the model id "${model.id}", and that ${service.baseUrl ?? 'the address'} is right (${address}).`,
    );
  }
  const mayPass = status ? [402, 408, 409].includes(status) || status >= 500 : !OUR_FAULT.test(body);
  return mayPass ? transient() : new ModelError('final', said);
}

function unreachable(code: string, { name, baseUrl, baseUrlSource }: Service): ModelError {
  const place = baseUrl ? `${name} at ${new URL(baseUrl).origin}` : name;
  if (code === 'ECONNRESET' || code === 'EPIPE')
    return new ModelError('transient', `The connection to ${place} was cut.`);
  if (/CERT|SIGNATURE|SSL|TLS|EPROTO/.test(code)) {
    const advice = `Check ${baseUrlSource}. For a private certificate authority, set NODE_EXTRA_CA_CERTS.`;
    return new ModelError('final', `Cannot connect securely to ${place} (${code}). ${advice}`);
  }
  const advice = `Check that the server is running, and the address (${baseUrlSource}), network and proxy.`;
  return new ModelError('transient', `Cannot reach ${place} (${code}). ${advice}`);
}

function delayOf({ headers, body }: Failure): number | undefined {
  const after = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const readings = [Number(headers['retry-after-ms']), Number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  const delay = readings.find((each) => Number.isFinite(each));
  return delay === undefined ? undefined : Math.max(0, Math.round(delay));
}
