import { isAbsolute, join, relative } from 'node:path';
import { capabilitiesOf, type Capability, type Effect, type Environment, type Tool } from '@troupejs/core';
import type { Subject } from '@troupejs/kit/contracts';
import { isInside, resolvePath } from '@troupejs/kit/files';
import { isAbout } from '@troupejs/kit/powers';
import type { Side } from './side.ts';

/** A call to put to the gates of both sides, and never to run. */
export interface Probe {
  readonly tool: Tool;
  /** As in "may now …". */
  readonly doing: string;
  readonly input: Readonly<Record<string, string>>;
  readonly effectIn: (environment: Environment) => Effect;
}

/** Stands for whatever a wildcard matches. No rule spells it out. */
const ANYTHING = '…';
const OUTSIDE = `/${ANYTHING}/outside`;
const MOST_PAIRED = 20;

/** For each thing that a tool can do: a call that no rule names, and calls that fit each rule of either side. */
export function probesOf(tool: Tool, sides: readonly Side[]): Probe[] {
  return capabilitiesOf(tool).flatMap((can) => {
    const subjects = sides.flatMap(({ agent, runtime }) =>
      // What it adopts binds it only at the top level.
      [...(agent.permissions ?? []), ...(agent.asTop?.permissions ?? [])]
        .flat()
        .flatMap((rule) => (rule.subject && isAbout(rule, tool.name, can) ? [{ subject: rule.subject, runtime }] : [])),
    );
    const patterns = [
      ...new Set(subjects.flatMap(({ subject, runtime }) => patternOf(subject, can, runtime.environment) ?? [])),
    ];
    const fallbacks =
      can === 'read' || can === 'write'
        ? [ANYTHING, OUTSIDE]
        : can === 'network'
          ? [`https://${ANYTHING}/`]
          : [ANYTHING];
    const byValue = [...new Set([...fallbacks, ...examplesOf(patterns)])].flatMap((value) =>
      probesAt(tool, can, value),
    );
    const byArgument = subjects.flatMap(({ subject }) => {
      if (subject.type !== 'argument') return [];
      const input = { [subject.name]: fill(subject.pattern) };
      return probesAt(tool, can, ANYTHING).map((probe) => ({
        ...probe,
        input,
        doing: `use ${tool.name} on ${fill(subject.pattern)}`,
      }));
    });
    return [...byValue, ...byArgument];
  });
}

/** A path is given from the project's root or the home folder, which differ between the sides. */
function patternOf(subject: Subject, can: Capability, { projectRoot, home }: Environment): string | undefined {
  if (subject.type === 'argument') return undefined;
  if (subject.type === 'host') return `https://${subject.pattern}/`;
  if (subject.type === 'outside' && subject.pattern === undefined) return OUTSIDE;
  const pattern = subject.pattern ?? '';
  if (subject.type === 'regex') return pattern.replace(/\.[*+]/g, '*').replace(/^\^|\$$|\\(?=\W)/g, '');
  if (can !== 'read' && can !== 'write') return pattern;
  const base = (subject.type !== 'outside' && subject.base) || projectRoot;
  const path =
    subject.type !== 'gitignore' && isAbsolute(pattern)
      ? pattern
      : join(base, pattern.replace(/^!/, '').replace(/\/$/, '/*'));
  if (isInside(projectRoot, path)) return relative(projectRoot, path);
  return isInside(home, path) ? join('~', relative(home, path)) : path;
}

function fill(pattern: string): string {
  return pattern.replace(/\*+|\?/g, ANYTHING);
}

/** Where two patterns overlap, their order decides, so each is also tried inside the other's wildcard. */
function examplesOf(patterns: readonly string[]): string[] {
  const paired = patterns.slice(0, MOST_PAIRED);
  const nested = paired.flatMap((outer) => paired.map((inner) => outer.replace(/\*+/, () => inner)));
  return [...patterns, ...nested].map(fill);
}

function probesAt(tool: Tool, can: Capability, value: string): Probe[] {
  const probe = (doing: string, effectIn: Probe['effectIn']): Probe => ({ tool, doing, input: {}, effectIn });
  const pathIn = ({ projectRoot, home }: Environment): string => resolvePath(value, projectRoot, home);
  const file = { [ANYTHING]: 'any file', [OUTSIDE]: 'files outside the project' }[value] ?? value;
  switch (can) {
    case 'read':
      return [probe(`read ${file}`, (place) => ({ type: 'read', path: pathIn(place) }))];
    case 'write':
      return (['create', 'modify', 'delete'] as const)
        .filter((change) => canChange(tool, change))
        .map((change) => probe(`${change} ${file}`, (place) => ({ type: 'write', path: pathIn(place), change })));
    case 'execute':
      return [
        probe(value === ANYTHING ? 'run any command' : `run "${value}"`, () => ({ type: 'execute', command: value })),
      ];
    case 'network':
      return [
        probe(value.includes(`//${ANYTHING}/`) ? 'reach any address' : `reach ${value}`, () => ({
          type: 'network',
          target: value,
        })),
      ];
    case 'mcp':
      return [true, false].map((readOnly) => ({
        ...probe(`call ${value === ANYTHING ? 'any MCP tool' : value}${readOnly ? ' that only reads' : ''}`, () => ({
          type: 'mcp',
          server: ANYTHING,
          tool: ANYTHING,
          readOnly,
        })),
        tool: { ...tool, mcp: { server: ANYTHING, tool: ANYTHING, spelled: value } },
      }));
  }
}

function canChange({ name }: Tool, change: 'create' | 'modify' | 'delete'): boolean {
  const limited: Readonly<Record<string, readonly string[]>> = {
    write: ['create', 'modify'],
    edit: ['modify'],
    notebook_edit: ['modify'],
    delete: ['delete'],
  };
  return Object.hasOwn(limited, name) ? limited[name]?.includes(change) === true : true;
}
