import type { ModelRequest, ToolSpec } from '@troupejs/core';
import { wireName } from '../tools/wire-name.ts';
import type { Failure } from './failure.ts';
import type { ImageSieve } from './image-sieve.ts';
import { isImage } from './prompt.ts';
import type { Exchange, ModelFacts } from './protocol.ts';

/** With more than this refused, the fault is not in single tools. */
const MOST_DROPPED_TOOLS = 10;
const ABOUT_A_SCHEMA = /schema|parameters|propert/i;
const ABOUT_EVERY_TOOL = /unknown (name "parameters|parameter)|extra inputs/i;

/** What one model has refused in one conversation, and later requests therefore go without. */
export class Omissions {
  /** For each feature, how long the history was when the service turned it down. */
  private readonly features = new Map<string, number>();
  private readonly tools = new Set<string>();
  private images: ImageSieve | undefined;

  async applyTo(request: ModelRequest, facts: ModelFacts, warn: (message: string) => void): Promise<ModelRequest> {
    // A history that has been compacted since no longer holds what was refused.
    for (const [feature, length] of this.features) if (length > request.messages.length) this.features.delete(feature);
    if (request.messages.some(({ content }) => content.some(isImage))) {
      this.images ??= new (await import('./image-sieve.ts')).ImageSieve();
    }
    const messages = this.images?.sift(request.messages, facts, warn) ?? request.messages;
    const tools = this.tools.size > 0 ? request.tools.filter(({ name }) => !this.tools.has(name)) : request.tools;
    return { ...request, messages, tools };
  }

  refusedUpTo(feature: string): number {
    return this.features.get(feature) ?? 0;
  }

  /** Says what the next attempt will leave out, if the failure points at anything that it can do without. */
  learn({ message, body }: Failure, request: ModelRequest, optional: Exchange['optional'] = {}): string[] {
    const tool = this.tools.size < MOST_DROPPED_TOOLS ? blamedTool(body, request.tools) : undefined;
    if (tool) {
      this.tools.add(tool.name);
      return [`the tool ${tool.name}`];
    }
    const { length } = request.messages;
    const features = Object.keys(optional).filter(
      (feature) => optional[feature]?.test(message) && this.refusedUpTo(feature) < length,
    );
    for (const feature of features) this.features.set(feature, length);
    const images = /image/i.test(message) ? this.images?.suspect(message) : undefined;
    return images ? [images, ...features] : features;
  }

  /** The service has taken the last request as it was. */
  settle(): void {
    this.images?.settle();
  }
}

/** Services point at a tool by its place in the list, or by its name. */
function blamedTool(said: string, tools: readonly ToolSpec[]): ToolSpec | undefined {
  if (!ABOUT_A_SCHEMA.test(said) || ABOUT_EVERY_TOOL.test(said)) return undefined;
  const [, index] = /function_?declarations\[(\d+)/i.exec(said) ?? /\btools[.[](\d+)/.exec(said) ?? [];
  const [, name] = /(?:function|tool):? \\*['"`]([\w-]+)/i.exec(said) ?? [];
  return tools.find((tool) => wireName(tool.name) === name) ?? tools[Number(index)];
}
