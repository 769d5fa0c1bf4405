import { resolve } from 'node:path';
import { capabilitiesOf, slots, TroupeError, type Services } from '@troupejs/core';
import type { PermissionRule, Subject, UserRule } from '@troupejs/kit/contracts';

type Kind = NonNullable<PermissionRule['effect']>;

const KINDS: readonly Kind[] = ['read', 'write', 'execute', 'network', 'mcp', 'delegate'];
/** These names stand for the whole kind, so that denying `edit` does not leave `patch` open. */
const KIND_OF_TOOL: Readonly<Record<string, Kind>> = { edit: 'write', shell: 'execute' };

const PLACES: Readonly<Partial<Record<UserRule['source'], string>>> = {
  configuration: ' under "permissions" in the configuration',
  project: ' of this project, which /permissions removes if it is saved',
};
const NOTES: Readonly<Partial<Record<UserRule['source'], string>>> = {
  conversation: 'added in this conversation',
  project: 'saved for this project',
};

/** `NAME` or `NAME(PATTERN)`, where the name is a kind of effect or a tool in any format's words. */
export function parseRule({ text, decision, source }: UserRule, services: Services): PermissionRule[] {
  const [, name = '', given] = /^\s*([^\s()]+)\s*(?:\((.*)\))?\s*$/s.exec(text) ?? [];
  const pattern = given?.trim();
  const rule = { decision, text, origin: { note: NOTES[source] ?? 'your settings' } };
  const [, server, tool = '*'] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? [];
  if (server && pattern === undefined)
    return [{ ...rule, effect: 'mcp', subject: { type: 'wildcard', pattern: `${server}/${tool}` } }];

  const targets = pattern === '' ? [] : targetsOf(name.toLowerCase(), services);
  if (targets.length === 0 || (pattern !== undefined && targets.some(({ kind }) => kind === undefined))) {
    const place = PLACES[source] ?? '';
    const message = `Cannot read the ${decision} rule "${text}"${place}. Write NAME or NAME(PATTERN), where NAME is a tool or one of ${KINDS.join(', ')}; for example "shell(npm test *)".`;
    throw new TroupeError('bad-rule', message);
  }
  return targets.map(({ kind, tool: toolName }) => ({
    ...rule,
    ...(toolName === undefined ? { effect: kind } : { tool: toolName }),
    subject: pattern === undefined || kind === undefined ? undefined : subjectOf(kind, pattern, services),
  }));
}

function targetsOf(name: string, services: Services): { kind?: Kind; tool?: string }[] {
  const aliases = services.all(slots.loader).flatMap((loader) => loader.vocabulary?.aliases ?? []);
  const isCanonical =
    services.all(slots.tool).some((tool) => tool.name.toLowerCase() === name) || KINDS.includes(name as Kind);
  const names = isCanonical ? [name] : (aliases.find((alias) => alias.name.toLowerCase() === name)?.tools ?? [name]);
  return names.flatMap((each) => {
    const kind =
      KINDS.find((known) => known === each) ?? (Object.hasOwn(KIND_OF_TOOL, each) ? KIND_OF_TOOL[each] : undefined);
    if (kind) return { kind };
    const tool = services.all(slots.tool).find((installed) => installed.name.toLowerCase() === each);
    return tool ? { tool: tool.name, kind: capabilitiesOf(tool).at(-1) } : [];
  });
}

function subjectOf(kind: Kind, pattern: string, { environment }: Services): Subject {
  if (kind === 'network' && !pattern.includes('://')) return { type: 'host', pattern: pattern.replace(/^domain:/, '') };
  if (kind === 'mcp') return { type: 'wildcard', pattern: pattern.includes('/') ? pattern : `${pattern}/*` };
  if (kind !== 'read' && kind !== 'write') return { type: 'wildcard', pattern: pattern.replace(/:\*$/, ' *') };
  if (pattern.startsWith('~/')) return { type: 'gitignore', base: environment.home, pattern: pattern.slice(1) };
  if (pattern.startsWith('/')) return { type: 'gitignore', base: '/', pattern: pattern.replace(/^\/+/, '/') };
  const [, dots, rest] = /^((?:\.\.?\/)+)(.*)$/s.exec(pattern) ?? [];
  if (dots) return { type: 'gitignore', base: resolve(environment.cwd, dots), pattern: `/${rest || '*'}` };
  return { type: 'gitignore', base: environment.projectRoot, pattern };
}
