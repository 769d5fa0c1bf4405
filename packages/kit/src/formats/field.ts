import { join } from 'node:path';
import type { AgentDefinition, Diagnostic, Origin } from '@troupejs/core';
import type {} from '../contracts/agent-fields.ts';
import { rewriteText, type DataNode } from '../frontmatter/data-node.ts';
import { didYouMean } from '../text/closest.ts';
import { oneLine } from '../text/terminal.ts';
import type { ValueType } from './value-types.ts';

export type Scope = 'project' | 'user' | 'plugin' | 'builtin';

/** A file or folder, and whose it is. */
export interface Place {
  readonly path: string;
  readonly scope: Scope;
  /** A folder that it must really be in, even in a trusted project. */
  readonly within?: string;
  /** A scan has found it to be no link, in a folder that may be read. */
  readonly isVetted?: boolean;
  /** Stands for the path of data that is in no file, such as the name of a variable. */
  readonly note?: string;
}

/** A file or folder in a folder, with the same owner. */
export function placeIn({ path, scope }: Place, ...names: string[]): Place {
  return { path: join(path, ...names), scope };
}

/** What reading one definition has found. */
interface Findings {
  readonly diagnostics: Diagnostic[];
  readonly ignored: NonNullable<AgentDefinition['ignored']>[number][];
  failure?: string;
  blocked?: string;
}

/** A file, or one value in it, which may be absent. It records what is wrong instead of throwing. */
export class Field {
  constructor(
    readonly place: Place,
    readonly node: DataNode | undefined,
    private readonly findings: Findings,
    /** The keys that lead to it. */
    readonly trail: readonly string[] = [],
  ) {}

  get exists(): boolean {
    return this.node !== undefined;
  }

  get value(): unknown {
    return this.node?.value;
  }

  get key(): string {
    return this.trail.at(-1) ?? '';
  }

  get origin(): Origin {
    const { path, scope, note } = this.place;
    return note !== undefined || scope === 'builtin' ? { note: note ?? 'built in' } : { path, line: this.node?.line };
  }

  /** The first reason why the definition that this belongs to must not load. */
  get failure(): string | undefined {
    return this.findings.failure;
  }

  get blocked(): string | undefined {
    return this.findings.blocked;
  }

  get ignored(): Readonly<Findings['ignored']> {
    return this.findings.ignored;
  }

  /** The first of these keys that is there. */
  get(name: string, ...otherSpellings: string[]): Field {
    const children = this.node?.children;
    // Most keys that are asked for are absent and have one spelling, and there may be thousands of files.
    const isSettled = otherSpellings.length === 0 || children?.has(name);
    const key = isSettled ? name : (otherSpellings.find((each) => children?.has(each)) ?? name);
    return new Field(this.place, children?.get(key), this.findings, this.trail.length ? [...this.trail, key] : [key]);
  }

  /** The entries of a map in their written order, or the items of a list. */
  entries(): Field[] {
    return [...(this.node?.children?.keys() ?? [])].map((key) => this.get(key));
  }

  /** This as a definition of its own, whose faults do not stop its neighbours. */
  apart(): Field {
    const { diagnostics, failure } = this.findings;
    return new Field(this.place, this.node, { diagnostics, ignored: [], failure }, this.trail);
  }

  /** This with each text in it rewritten, for a format that has variables. */
  rewritten(rewrite: (text: string) => string): Field {
    return new Field(this.place, this.node && rewriteText(this.node, rewrite), this.findings, this.trail);
  }

  /** Where the value is written or, when it is absent, the default that applies. */
  originOr(note: string): Origin {
    return this.exists ? this.origin : { note };
  }

  /** A key with nothing after it, as in a template that was not filled in. */
  get isBlank(): boolean {
    return this.value === null || (typeof this.value === 'string' && this.value.trim() === '');
  }

  /** For a value that limits nothing: a bad one is dropped with a warning. */
  lenient<T>(type: ValueType<T>): T | undefined {
    const read = this.exists ? type.read(this.value) : undefined;
    if (read === undefined && this.exists) this.drop('invalid-value', `${this.mismatch(type)} It has no effect.`);
    return read;
  }

  /** For a value that limits the agent: a bad one stops it loading. */
  strict<T>(type: ValueType<T>): T | undefined {
    if (!this.exists) return undefined;
    const read = type.read(this.value);
    if (read === undefined) this.fail('invalid-value', this.mismatch(type));
    if (this.node?.repeated) this.fail('repeated-key', `"${this.trail.join('.')}" is given twice. Keep one.`);
    return read;
  }

  required<T>(type: ValueType<T>): T | undefined {
    if (!this.exists) this.fail('missing-field', `"${this.trail.join('.')}" is missing. Add it.`);
    return this.strict(type);
  }

  warn(code: string, message: string): void {
    this.report({ severity: 'warning', code, message });
  }

  /** Stops the definition loading. */
  fail(code: string, message: string): void {
    this.findings.failure ??= message;
    this.report({ severity: 'error', code, message });
  }

  /** Lets the definition load, to be listed and explained, and stops it starting. */
  block(code: string, message: string): void {
    this.findings.blocked ??= message;
    this.report({ severity: 'error', code, message });
  }

  /** Adds a diagnostic, and does nothing else. */
  report(diagnostic: Diagnostic): void {
    this.findings.diagnostics.push({ ...this.origin, ...diagnostic });
  }

  /** Notes that this key has no effect. */
  ignore(note: string): void {
    if (this.exists) this.findings.ignored.push({ ...this.origin, key: this.key, value: this.value, note });
  }

  /** Warns that this key has no effect. */
  drop(code: string, message: string): void {
    this.warn(code, message);
    this.ignore(message);
  }

  /** Takes back, and gives, all that was reported of this file. */
  dismiss(): Diagnostic[] {
    return this.findings.diagnostics.splice(0);
  }

  private mismatch({ expected, choices = [] }: ValueType<unknown>): string {
    const { value } = this;
    const found = this.isBlank ? 'blank' : oneLine(JSON.stringify(value), 60);
    const hint = typeof value === 'string' ? didYouMean(value, choices) : '';
    return `"${this.trail.join('.')}" must be ${expected}, but is ${found}.${hint}`;
  }
}
