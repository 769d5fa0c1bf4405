import { NarrowingRequest } from "../contracts/index.ts";
import { AgentDefinition, Diagnostic, Origin, Services } from "@troupejs/core";
interface DataNode {
  readonly value: unknown;
  readonly line?: number;
  readonly children?: ReadonlyMap<string, DataNode>;
  readonly repeated?: boolean;
}
interface ValueType<T> {
  readonly expected: string;
  readonly choices?: readonly string[];
  read(value: unknown): T | undefined;
}
type Scope = 'project' | 'user' | 'plugin' | 'builtin';
interface Place {
  readonly path: string;
  readonly scope: Scope;
  readonly within?: string;
  readonly isVetted?: boolean;
  readonly note?: string;
}
interface Findings {
  readonly diagnostics: Diagnostic[];
  readonly ignored: NonNullable<AgentDefinition['ignored']>[number][];
  failure?: string;
  blocked?: string;
}
declare class Field {
  readonly place: Place;
  readonly node: DataNode | undefined;
  readonly trail: readonly string[];
  constructor(place: Place, node: DataNode | undefined, findings: Findings, 
  trail?: readonly string[]);
  get exists(): boolean;
  get value(): unknown;
  get key(): string;
  get origin(): Origin;
  get failure(): string | undefined;
  get blocked(): string | undefined;
  get ignored(): Readonly<Findings['ignored']>;
  get(name: string, ...otherSpellings: string[]): Field;
  entries(): Field[];
  apart(): Field;
  rewritten(rewrite: (text: string) => string): Field;
  originOr(note: string): Origin;
  get isBlank(): boolean;
  lenient<T>(type: ValueType<T>): T | undefined;
  strict<T>(type: ValueType<T>): T | undefined;
  required<T>(type: ValueType<T>): T | undefined;
  warn(code: string, message: string): void;
  fail(code: string, message: string): void;
  block(code: string, message: string): void;
  report(diagnostic: Diagnostic): void;
  ignore(note: string): void;
  drop(code: string, message: string): void;
  dismiss(): Diagnostic[];
}
type ToolTable = Readonly<Record<string, readonly string[]>>;
declare class ToolNames {
  readonly thirdParty: readonly string[];
  constructor(table: ToolTable, services: Services);
  get all(): string[];
  find(written: string): {
    readonly name: string;
    readonly tools: readonly string[];
  } | undefined;
  listIn(field: Field): string[] | undefined;
  partsOf(entry: string): string[];
  suggest(written: string): string;
  warnOfUnknown(field: Field, written: string): void;
  refuseSlip(field: Field, written: string): void;
  refuseAllUnknown(field: Field, entries: readonly string[]): void;
}
interface ListSpelling {
  readonly table: ToolTable;
  readonly writes?: ToolTable;
  toolsIn?(entry: string, names: ToolNames): readonly string[] | undefined;
  readonly mcp?: {
    isEntry(entry: string): boolean;
    spell(server: string, tool?: string): string | undefined;
  };
  readonly needsATool?: boolean;
}
declare function narrowList(written: unknown, request: NarrowingRequest, spelling: ListSpelling): string[];
declare function asText(list: readonly string[], written: unknown): string | readonly string[];
declare function alsoNeeding(request: NarrowingRequest, used: readonly string[], kept: readonly string[]): NarrowingRequest;
declare function unneededNames({
  agent,
  services,
  needs
}: NarrowingRequest): string[];
export {
  type ListSpelling,
  alsoNeeding,
  asText,
  narrowList,
  unneededNames,
};
