import type { AgentDefinition, AgentIdentity, Origin, RejectedAgent } from '@troupejs/core';
import type { PermissionLayer } from '../contracts/permissions.ts';
import { intendedRestriction, type FrontmatterKeys } from '../frontmatter/keys.ts';
import { didYouMean } from '../text/closest.ts';
import type { Field } from './field.ts';
import * as types from './value-types.ts';

export type LoadedAgent = AgentDefinition | RejectedAgent;
export type AgentFields = Omit<AgentDefinition, keyof AgentIdentity>;

export interface FoundAgent {
  readonly agent: LoadedAgent;
  readonly file: Field;
}

/** A name in kebab case. */
export function slugOf(name: string): string {
  // Compiling the Unicode classes takes over a millisecond of every start, and few names need them.
  const words = name.toLowerCase().match(/^[ -~]*$/.test(name) ? /[a-z\d]+/g : /[\p{L}\p{M}\p{N}]+/gu);
  return words?.join('-') ?? Buffer.from(name).toString('hex');
}

/** The identity of an agent that `file` defines. */
export function identify(format: string, name: string, file: Field, slug = slugOf(name)): AgentIdentity {
  const { path, line, note } = file.origin;
  return { id: `${format}:${slug}`, name, source: { format, scope: file.place.scope, path, line, note } };
}

/** The last step of reading an agent: its definition or, if any field failed, its rejection. */
export function conclude(
  identity: AgentIdentity,
  file: Partial<Pick<Field, 'failure' | 'ignored' | 'blocked'>>,
  fields: AgentFields,
): LoadedAgent {
  const { failure: rejected, ignored, blocked = fields.blocked } = file;
  return rejected === undefined ? { ...identity, ...fields, ignored, blocked } : { ...identity, rejected };
}

/** A model as written. A blank one is as good as none, but a value of another type is not guessed at. */
export function readModel(field: Field): string | undefined {
  return field.isBlank ? field.lenient(types.text) : field.strict(types.text);
}

/** For `origins`: where each of these keys is written. Those that are absent are left out. */
export function originsOf(file: Field, keys: readonly string[]): Record<string, Origin> {
  const origins: Record<string, Origin> = {};
  for (const key of keys) if (file.node?.children?.has(key)) origins[key] = file.get(key).origin;
  return origins;
}

export function isDefinition(agent: LoadedAgent): agent is AgentDefinition {
  return !('rejected' in agent);
}

/** The keys of `file` that its format lacks. One that seems meant as a limit is left out, with a warning. */
export function unknownKeys(file: Field, keys: FrontmatterKeys): Field[] {
  return file.entries().filter((field) => {
    if (keys.restricting.includes(field.key) || keys.other.includes(field.key)) return false;
    const meant = intendedRestriction(field.key, keys);
    const message = `"${field.key}" is not a key of this format, so no limit applies. Did you mean "${meant}"?`;
    if (meant !== undefined) field.drop('misspelt-restriction', message);
    return meant === undefined;
  });
}

/** Keeps the unknown keys of `file` as ones that have no effect, and warns of those that look like slips. */
export function ignoreUnknownKeys(file: Field, keys: FrontmatterKeys): void {
  for (const field of unknownKeys(file, keys)) {
    const hint = didYouMean(field.key, keys.other);
    if (hint) field.drop('unknown-key', `"${field.key}" is not a key of this format.${hint}`);
    else field.ignore('This format has no such key.');
  }
}

/** For a format whose own tool refuses unknown keys: there a misspelt limit never ran, so here it must not either. */
export function refuseMisspeltLimits(file: Field, keys: FrontmatterKeys): void {
  for (const field of file.entries()) {
    const isKnown = keys.restricting.includes(field.key) || keys.other.includes(field.key);
    const meant = isKnown ? undefined : intendedRestriction(field.key, keys);
    if (meant)
      field.fail('misspelt-restriction', `"${field.key}" is not a key of this format. Did you mean "${meant}"?`);
  }
}

/** The agents of one scope, with a warning for each that has the id of an earlier one. */
export function warnOfNamesakes(found: readonly FoundAgent[]): LoadedAgent[] {
  const first = new Map<string, string>();
  for (const { agent, file } of found) {
    const winner = first.get(agent.id);
    if (winner === undefined) first.set(agent.id, file.place.path);
    else file.warn('duplicate-name', `${winner} is also named "${agent.name}", and is the one used. Rename one.`);
  }
  return found.map(({ agent }) => agent);
}

/** Stands in for the rules of a settings file that cannot be read: they might have refused anything. */
export function askInsteadOf(settings: Field): PermissionLayer {
  const text = `that every call needs approval until this file is corrected (${settings.failure})`;
  return [{ decision: 'ask', everyTime: true, text, origin: settings.origin }];
}
