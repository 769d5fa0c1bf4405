import { ModelError, type Model } from '@troupejs/core';
import { hinted } from '../models/hints.ts';
import type { Failure } from './failure.ts';
import type { Service } from './service.ts';
import { SIGNS } from './signs.ts';

const TOOLS_ADVICE =
  'Choose a model that can call tools. llama.cpp needs --jinja for that, and vLLM --enable-auto-tool-choice with --tool-call-parser.';
const MS_IN: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Decides whether a failure is worth another attempt, and tells the user what to do if it is not. */
export function explain(failure: Failure, model: Model, service: Service, hasAnswered: boolean): ModelError {
  const { status = 0, headers, code, message, body } = failure;
  const said = `${model.name} ${status ? `answered ${status}` : 'failed'}: ${message}`;
  const address = service.baseUrlSource;
  const shows = (sign: keyof typeof SIGNS): boolean => SIGNS[sign].test(body);
  const final = (advice?: string): ModelError => new ModelError('final', advice ? `${said} ${advice}` : said);
  const transient = (isBusy: boolean): ModelError =>
    hinted(isBusy ? 'busy' : undefined, new ModelError('transient', said, { retryAfterMs: delayOf(failure) }));

  if (code) return unreachable(code, service, hasAnswered);
  if (status >= 300 && status < 400) {
    return final(`Keys never follow a redirect. If it is right, put its target in ${address}.`);
  }
  if (shows('quota') || (status === 402 && !headers['retry-after'])) {
    return final('The account is out of quota or credit. Check its billing, or choose another model with --model.');
  }
  if (status === 403 && shows('moderation')) return final('Reword the request, or choose another model with --model.');
  if (status === 401 || status === 403 || shows('badKey')) return hinted('bad-key', final(service.keys.advice));
  // No wait makes room for a request that is larger than the whole allowance for a minute.
  if (status === 413 || shows('overAllowance')) return new ModelError('overflow', said);
  if (headers['x-should-retry'] === 'false' && !shows('overflow')) return final();
  if (headers['x-should-retry'] === 'true' || status === 429 || shows('rateLimit')) return transient(true);
  if (shows('overflow')) return new ModelError('overflow', said);
  if (shows('noTools')) return final(TOOLS_ADVICE);
  if (status === 404 || shows('noSuchModel')) {
    const place = `that ${service.baseUrl ?? 'the address'} is right (${address})`;
    const error = final(service.endpoint.modelAdvice ?? `Check the model id "${model.id}", and ${place}.`);
    return hinted(/model/i.test(body) || body.includes(model.id) ? 'no-such-model' : undefined, error);
  }
  const mayPass = status ? [402, 408, 409].includes(status) || status >= 500 : !shows('ourFault');
  // A local server's 500 is its answer to this very request, and no outage.
  const isOutage = status > 501 || (status === 500 && service.standing !== 'local') || shows('overload');
  return mayPass ? transient(isOutage) : final();
}

/** An address that has never answered is more likely wrong than busy. */
function unreachable(code: string, { name, baseUrl, baseUrlSource }: Service, hasAnswered: boolean): ModelError {
  const place = baseUrl ? `${name} at ${new URL(baseUrl).origin}` : name;
  if (code === 'ECONNRESET' || code === 'EPIPE') {
    return new ModelError('transient', `The connection to ${place} was cut.`);
  }
  if (/CERT|SIGNATURE|SSL|TLS|EPROTO/.test(code)) {
    const advice = `Check ${baseUrlSource}. For a private certificate authority, set NODE_EXTRA_CA_CERTS.`;
    return new ModelError('final', `Cannot connect securely to ${place} (${code}). ${advice}`);
  }
  const advice = `Check that the server is running, and the address (${baseUrlSource}), network and proxy.`;
  const error = new ModelError('transient', `Cannot reach ${place} (${code}). ${advice}`);
  return hinted(hasAnswered ? 'busy' : undefined, error);
}

function delayOf({ headers, body, message }: Failure): number | undefined {
  const after = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const readings = [Number(headers['retry-after-ms']), Number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  const delay = [...readings, statedWait(message)].find((each) => Number.isFinite(each));
  return delay === undefined ? undefined : Math.max(0, Math.round(delay));
}

/** `try again in 14.036s`, `in 1m20s` or `after 17 seconds`, in milliseconds. */
function statedWait(message: string): number {
  const [, time = ''] = /(?:try again|retry) (?:in|after) ((?:[\d.]+ ?[a-z]+ ?)+)/i.exec(message) ?? [];
  const parts = [
    ...time
      .toLowerCase()
      .replace('milli', 'ms')
      .matchAll(/([\d.]+) ?(ms|[smh])/g),
  ];
  const total = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (MS_IN[unit] ?? 0), 0);
  return parts.length > 0 ? total : NaN;
}
