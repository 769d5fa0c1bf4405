import { defineSlot, type Services } from '@troupejs/core';

/** Keys that a plugin uses. They are kept out of child processes, and masked wherever text is shown or stored. */
export interface Secrets {
  /** Environment variables that hold keys. */
  readonly variables?: readonly string[];
  /** Keys from anywhere else. */
  values?(): readonly string[];
}

/** Keys that the user has stored, by provider name. */
export interface KeyStore {
  get(provider: string): string | undefined;
  /** Takes the key as it was typed, and throws a `TroupeError` if it cannot be one. It is in use at once. */
  set(provider: string, key: string): Promise<void>;
}

export const secretsSlot = defineSlot<Secrets>('secrets');
export const keyStoreSlot = defineSlot<KeyStore>('keyStore');

/** What stands for a key in all that is shown or stored. */
export const SECRET_MASK = '[secret]';

/** A shorter value is a placeholder such as `none`, and masking it would damage ordinary text. */
const SHORTEST_SECRET = 8;

// Listed whether or not their plugins are installed: a command has no more right to them then.
const WELL_KNOWN = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'OPENAI_API_KEY',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'OPENROUTER_API_KEY',
  'BRAVE_API_KEY',
  'TAVILY_API_KEY',
];

interface Known {
  readonly variables: readonly string[];
  readonly inVariables: readonly string[];
  readonly sources: readonly Secrets[];
}

/** Every line that is shown or stored is masked. The sources are asked each time, since a login can add one. */
const known = new WeakMap<Services, Known>();

function secretsOf(services: Services): Known {
  const found = known.get(services);
  if (found) return found;
  const sources = services.all(secretsSlot);
  const custom = Object.values(services.environment.settings.providers ?? {}).flatMap((each) => each.apiKeyEnv ?? []);
  const variables = [...new Set([...WELL_KNOWN, ...custom, ...sources.flatMap((each) => each.variables ?? [])])];
  const inVariables = variables.flatMap((name) => services.environment.env[name]?.trim() || []);
  known.set(services, { variables, inVariables, sources });
  return { variables, inVariables, sources };
}

export function secretVariables(services: Services): string[] {
  return [...secretsOf(services).variables];
}

/** The user's environment, for a child process. */
export function environmentWithoutSecrets(services: Services): Record<string, string | undefined> {
  const secret = new Set(secretVariables(services));
  return Object.fromEntries(Object.entries(services.environment.env).filter(([name]) => !secret.has(name)));
}

/** Longest first, so that a key which holds another is masked whole. */
export function secretValues(services: Services): string[] {
  const { inVariables, sources } = secretsOf(services);
  const values = inVariables.concat(...sources.map((source) => source.values?.() ?? []));
  return values.filter((value) => value.length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
}

export function maskSecrets(services: Services, text: string): string {
  return secretValues(services).reduce((masked, secret) => masked.replaceAll(secret, SECRET_MASK), text);
}

/** Whether a change has put the mask where a key stood, as when a model writes back what it was shown. */
export function masksOverKey(services: Services, before: string, after: string): boolean {
  const rise = (part: string): number => after.split(part).length - before.split(part).length;
  return after.includes(SECRET_MASK) && rise(SECRET_MASK) > 0 && secretValues(services).some((key) => rise(key) < 0);
}
