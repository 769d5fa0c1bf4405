import {
  resolveTools,
  slots,
  type AgentDefinition,
  type Capability,
  type Origin,
  type Services,
  type ToolRule,
  type ToolSelection,
} from '@troupejs/core';
import type { PermissionRule } from '../contracts/permissions.ts';
import { STANDARD_TOOLS, type StandardTool } from '../contracts/standard-tools.ts';
import { didYouMean } from '../text/closest.ts';
import type { Field } from './field.ts';
import * as types from './value-types.ts';

/** Each name that a format's files may use, with the canonical tools that it stands for, which may be none. */
export type ToolTable = Readonly<Record<string, readonly string[]>>;

/** The names that one format's files may give to tools: its own, and those of installed third-party tools. */
export class ToolNames {
  readonly thirdParty: readonly string[];
  private readonly known: ReadonlyMap<string, { readonly name: string; readonly tools: readonly string[] }>;

  constructor(table: ToolTable, services: Services) {
    const installed = services.all(slots.tool).map(({ name }) => name);
    this.thirdParty = installed.filter((name) => !STANDARD_TOOLS.some((standard) => standard === name));
    const entries = [...this.thirdParty.map((name) => [name, [name]] as const), ...Object.entries(table)];
    this.known = new Map(entries.map(([name, tools]) => [name.toLowerCase(), { name, tools }]));
  }

  get all(): string[] {
    return [...this.known.values()].map(({ name }) => name);
  }

  /** Whatever its letter case. `name` is the proper spelling. */
  find(written: string): { readonly name: string; readonly tools: readonly string[] } | undefined {
    return this.known.get(written.trim().toLowerCase());
  }

  /** The entries of a list of tools. */
  listIn(field: Field): string[] | undefined {
    return field.strict(types.names)?.flatMap((entry) => this.partsOf(entry));
  }

  /** Known names may also be parted by spaces or semicolons. */
  partsOf(entry: string): string[] {
    if (this.find(entry)) return [entry];
    const words = entry.match(/(?:[^\s;(]|\([^)]*\))+/g) ?? [];
    const isKnown = (word: string): boolean => word.startsWith('mcp_') || !!this.find(word.replace(/\(.*/s, ''));
    return words.every(isKnown) ? words : [entry];
  }

  /** A "did you mean" for a name that is not known, or nothing. */
  suggest(written: string): string {
    return didYouMean(written, this.all);
  }

  warnOfUnknown(field: Field, written: string): void {
    const advice = this.suggest(written) || ' Correct it, or install the plugin that provides it.';
    field.warn('unknown-tool', `"${written}" is not a known tool, so naming it has no effect.${advice}`);
  }

  /** For a name that is to be turned off. A slip there would leave the tool on, so it stops the agent loading. */
  refuseSlip(field: Field, written: string): void {
    const hint = this.suggest(written);
    if (hint) field.fail('unknown-tool', `"${written}" is not a known tool, so it would turn nothing off.${hint}`);
    else this.warnOfUnknown(field, written);
  }

  /** For a list in which no entry is known: its author cannot have meant an agent with no tools. */
  refuseAllUnknown(field: Field, entries: readonly string[]): void {
    const hints = [...new Set(entries.map((entry) => this.suggest(entry)))].join('');
    field.block(
      'no-known-tool',
      `No entry of "${field.key}" is a known tool: ${entries.join(', ')}.${hints || ' Correct them, or install the plugin that provides them.'}`,
    );
  }
}

/** Whether an entry of a list of tools stands for all of them. */
export function meansAll(entry: string): boolean {
  return /^(\*|all( tools)?)$/i.test(entry);
}

export function grant(tools: readonly string[], origin?: Origin): ToolRule[] {
  return tools.map((name) => ({ grant: true, name, origin }));
}

export function revoke(tools: readonly string[], origin?: Origin): ToolRule[] {
  return tools.map((name) => ({ grant: false, name, origin }));
}

/** For a set-up: rules that revoke each installed tool that a selection does not grant. */
export function revokeOthers(tools: ToolSelection, services: Services, origin?: Origin): ToolRule[] {
  const installed = services.all(slots.tool);
  const granted = resolveTools({ tools } as AgentDefinition, installed).map(({ name }) => name);
  return revoke(
    installed.map(({ name }) => name).filter((name) => !granted.includes(name)),
    origin,
  );
}

const USUAL_TOOLS: readonly (readonly [Capability, readonly StandardTool[]])[] = [
  ['write', ['write', 'edit']],
  ['execute', ['shell']],
  ['network', ['web_fetch', 'web_search']],
];

/**
 * An author who turns off the usual tools for a job means the job, whatever tool might do it. Given the canonical tools
 * that are off, these are the rules that close the other ways, those of third-party tools included.
 */
export function closeOtherWays(off: ReadonlyMap<string, Origin>): { rules: ToolRule[]; layer: PermissionRule[] } {
  const rules = USUAL_TOOLS.filter(([, tools]) => tools.every((tool) => off.has(tool))).map(
    ([can, [tool = '']]): ToolRule => ({ grant: false, can, origin: off.get(tool) }),
  );
  if (off.has('shell')) rules.push(...revoke(['job_output'], off.get('shell')));
  const refuse = (tool: string, text: string, change?: PermissionRule['change']): PermissionRule[] =>
    off.has(tool) ? [{ decision: 'deny', effect: 'write', change, text, origin: off.get(tool) }] : [];
  if (off.has('write') && off.has('edit')) return { rules, layer: refuse('edit', 'that writing is turned off') };
  const layer = [
    ...refuse('write', 'that creating files is turned off', 'create'),
    ...refuse('edit', 'that changing existing files is turned off', 'modify'),
    ...refuse('edit', 'that changing existing files is turned off', 'delete'),
  ];
  return { rules, layer };
}
