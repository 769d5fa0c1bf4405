import { realpathSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { matchesWildcard, type CheckedCall, type Run } from '@troupejs/core';
import { isInWorkspace, type Subject } from '@troupejs/kit/contracts';
import { inProject, isInside } from '@troupejs/kit/files';
import { namesAgent, plainMcpName, spellMcpName } from '@troupejs/kit/powers';
import { withinTime } from '@troupejs/kit/tools';
import ignore, { type Ignore } from 'ignore';
import type { Action } from './actions.ts';

export interface Scene {
  readonly call: CheckedCall;
  readonly run: Run;
}

const MATCH_MS = 1000;
const matchers = new WeakMap<Subject, Ignore>();

/** A `restrictive` rule matches if any spelling of the action does. Any other must match what will really happen. */
export function matchesSubject(subject: Subject, action: Action, { call, run }: Scene, restrictive: boolean): boolean {
  const { effect, command } = action;
  if (subject.type === 'argument') {
    const value = (call.input as Record<string, unknown> | undefined)?.[subject.name];
    return typeof value === 'string' && matchesWildcard(subject.pattern, value);
  }
  const fits = (...values: (string | undefined)[]): boolean =>
    values.some((value) => value !== undefined && matchesText(subject, value));

  switch (effect?.type) {
    case 'read':
    case 'write': {
      const paths = restrictive ? [effect.path, effect.realPath ?? effect.path] : [effect.realPath ?? effect.path];
      return paths.some((path) => matchesPath(subject, inProject(path, run.services.environment), run, restrictive));
    }
    case 'execute':
      return fits(command?.text, ...(restrictive ? (command?.disguises ?? []) : []));
    case 'network':
      return subject.type === 'host'
        ? matchesWildcard(subject.pattern.toLowerCase(), hostOf(effect.target))
        : fits(effect.target);
    case 'mcp': {
      const template = subject.type === 'wildcard' ? subject.mcpName : undefined;
      const inItsFormat = template && spellMcpName(template, effect.server, effect.tool);
      const spellings = inItsFormat ? [inItsFormat, plainMcpName(inItsFormat)] : [];
      return fits(call.tool.mcp?.spelled, `${effect.server}/${effect.tool}`, ...spellings);
    }
    case 'delegate':
      return namesAgent(subject, effect.agent);
    default:
      return false;
  }
}

export function hostOf(target: string): string {
  return URL.canParse(target) ? new URL(target).hostname.replace(/\.$/, '') : '';
}

function matchesText({ type, pattern = '' }: Subject, value: string): boolean {
  if (type === 'regex') {
    const problem = `The rule with the expression ${pattern} takes too long to match. Simplify it.`;
    return withinTime(MATCH_MS, problem, () => new RegExp(`^(?:${pattern})$`).test(value));
  }
  if (type !== 'wildcard') return false;
  return matchesWildcard(pattern, value) || (pattern.endsWith(' *') && matchesWildcard(pattern.slice(0, -2), value));
}

function matchesPath(subject: Subject, path: string, run: Run, restrictive: boolean): boolean {
  if (subject.type === 'outside') return !isInWorkspace(run, path) && matchesWildcard(subject.pattern ?? '*', path);
  if (subject.type !== 'wildcard' && subject.type !== 'gitignore') return false;
  const { projectRoot, cwd } = run.services.environment;
  // A rule about the project also holds in a worktree of it.
  const isMoved = run.cwd !== cwd && isInside(run.cwd, path);
  const places = isMoved ? [path, `${cwd}/${relative(run.cwd, path)}`] : [path];
  // A rule for what is in a folder also keeps the folder from being searched.
  const endings =
    restrictive && statSync(path, { throwIfNoEntry: false })?.isDirectory() ? ['', '/', '/\u{fffd}'] : [''];
  const base = subject.base ?? projectRoot;
  const bases = restrictive ? [base, realOrSame(base)] : [realOrSame(base)];

  return places.some((place) =>
    bases.some((folder) => {
      const inner = relative(folder, place);
      if (subject.type === 'wildcard') {
        return endings.some((end) => [place, inner].some((value) => matchesWildcard(subject.pattern, value + end)));
      }
      if (inner === '' || !isInside(folder, place)) return false;
      if (!matchers.has(subject)) matchers.set(subject, ignore({ ignorecase: restrictive }).add(subject.pattern));
      return endings.some((end) => matchers.get(subject)?.ignores(inner + end));
    }),
  );
}

function realOrSame(path: string): string {
  return statSync(path, { throwIfNoEntry: false }) ? realpathSync.native(path) : path;
}
