import { messageOf, ModelError, type Environment } from '@troupejs/core';
import { oneLine } from '../text/terminal.ts';
import type { Outgoing } from './protocol.ts';

/** The first of these variables that is set. */
export function firstSet(env: Environment['env'], ...names: string[]): string | undefined {
  return names.map((name) => env[name]?.trim()).find(Boolean);
}

export function isSwitchedOn(value = ''): boolean {
  return /^(1|true|yes|on)$/i.test(value.trim());
}

/** For a cloud's own chain of credentials, when it finds none that work. */
export function noCredentials(cloud: string, cause: unknown, advice: string): ModelError {
  const why = oneLine(messageOf(cause), 300).replace(/(?<![.…])$/, '.');
  return new ModelError('final', `There are no working credentials for ${cloud}: ${why} ${advice}`, { cause });
}

/** A request for Claude, taken apart for a cloud that wants the model in the address and the version in the body. */
export function unpackForCloud({
  headers,
  body,
}: Outgoing): Pick<Outgoing, 'headers'> & { fields: Record<string, unknown>; betas: string[] } {
  const { model: _model, ...fields } = JSON.parse(body) as Record<string, unknown>;
  const { 'anthropic-version': _version, 'anthropic-beta': listed = '', ...others } = headers;
  // The SDK asks for this beta with any tool. It is never used, and clouds refuse it.
  const betas = listed.split(/\s*,\s*/).filter((beta) => beta && !beta.startsWith('structured-outputs'));
  return { headers: others, fields, betas };
}
