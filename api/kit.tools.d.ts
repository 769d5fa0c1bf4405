import { Conversation, Diagnostic, Effect, JsonSchema, Run, Tool, ToolContext, Verdict } from "@troupejs/core";
declare function objectSchema(required: Readonly<Record<string, JsonSchema>>, optional?: Readonly<Record<string, JsonSchema>>): JsonSchema;
declare function pathIn(run: Run, path: string): string;
declare function shownPath(run: Run, path: string): string;
declare function reads(run: Run, given: string): Promise<Effect>;
declare function writes(run: Run, given: string, change?: 'create' | 'modify' | 'delete'): Promise<Effect>;
declare function deletes(run: Run, given: string): Promise<Effect>;
declare function agreedPath({
  effects
}: ToolContext, effect: Effect): string;
declare function perConversation<T>(create: (conversation: Conversation) => T): (conversation: Conversation) => T;
declare function perRun<T>(create: (run: Run) => T): (run: Run) => T;
declare function wireName(name: string): string;
declare function withDigest(name: string, identity: string): string;
declare function withinTime<T>(ms: number, problem: string, work: () => T): T;
declare function probe(run: Run, tool: Tool, input: unknown, effects: readonly Effect[]): Promise<Verdict['decision']>;
declare function isNews(run: Run, message: string): boolean;
declare function warnOnce(run: Run, message: string): void;
declare function warnOfFault(run: Run, {
  path,
  line,
  message
}: Pick<Diagnostic, 'path' | 'line' | 'message'>): void;
declare function isObject(value: unknown): value is Record<string, unknown>;
declare function withoutOldFlags(schema: JsonSchema): JsonSchema;
declare function mayRead(run: Run, path: string): Promise<boolean>;
export {
  agreedPath,
  deletes,
  isNews,
  isObject,
  mayRead,
  objectSchema,
  pathIn,
  perConversation,
  perRun,
  probe,
  reads,
  shownPath,
  warnOfFault,
  warnOnce,
  wireName,
  withDigest,
  withinTime,
  withoutOldFlags,
  writes,
};
