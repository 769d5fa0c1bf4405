import { AssistantPart, ContentPart, Message, Receipt, ToolCall } from "@troupejs/core";
declare function closest(word: string, candidates: Iterable<string>): string | undefined;
declare function didYouMean(word: string, candidates: Iterable<string>): string;
declare function codeBlock(text: string): string;
declare function inlineCode(line: string): string;
declare function textOf({
  content
}: {
  readonly content: string | readonly (ContentPart | AssistantPart)[];
}): string;
declare function userMessage(text: string, meta?: Readonly<Record<string, unknown>>): Message;
declare function plainText(text: string): string;
declare function revealed(text: string): string;
declare function oneLine(text: string, width?: number): string;
declare function safeJson(value: unknown, indent?: number): string;
type Paint = (style: 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan', text: string) => string;
declare function painter(stream: {
  readonly isTTY?: boolean;
}, env: Readonly<Record<string, string | undefined>>): Paint;
declare function describeCall({
  name,
  input
}: Pick<ToolCall, 'name' | 'input'>, width?: number): string;
declare function formatTokens(count: number): string;
declare function formatCost(usd: number | null): string;
declare function plural(count: number, noun: string): string;
declare function receiptTree(receipt: Receipt, paint: Paint): string[];
export {
  Paint,
  closest,
  codeBlock,
  describeCall,
  didYouMean,
  formatCost,
  formatTokens,
  inlineCode,
  oneLine,
  painter,
  plainText,
  plural,
  receiptTree,
  revealed,
  safeJson,
  textOf,
  userMessage,
};
