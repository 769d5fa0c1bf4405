import "@troupejs/core";
import { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import "../contracts/index.ts";
import "../models/index.ts";
type CallOptions = LanguageModelV3CallOptions;
type PromptMessage = CallOptions['prompt'][number];
type StreamPart = LanguageModelV3StreamPart;
interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}
declare function failureIn(responseBody: string, status?: number): Error;
type Tools = NonNullable<CallOptions['tools']>;
type FunctionTool = Extract<Tools[number], {
  type: 'function';
}>;
interface Spelling {
  readonly terms: string;
  tool(this: void, tool: FunctionTool): object;
  messages(this: void, turns: readonly PromptMessage[]): object[];
}
interface BodyParts {
  readonly fields: object;
  readonly tools: Tools | undefined;
  readonly before?: readonly object[];
  readonly settled: readonly PromptMessage[];
  readonly after: readonly object[];
}
declare function writeBody({
  fields,
  tools,
  before,
  settled,
  after
}: BodyParts, spelling: Spelling): Uint8Array[];
declare function textField(value: unknown, name: string): string;
declare function countField(value: unknown, name: string): number | undefined;
type Finish = Extract<StreamPart, {
  type: 'finish';
}>;
declare function finishPart(finishReason: Finish['finishReason'], tokens: Tokens | undefined): Finish;
export {
  type BodyParts,
  type Spelling,
  countField,
  failureIn,
  finishPart,
  textField,
  writeBody,
};
