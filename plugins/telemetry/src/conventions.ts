// Troupe's data under the names of OpenTelemetry's conventions for generative AI.
import type { Attributes } from '@opentelemetry/api';
import type { AssistantPart, ContentPart, Message, Model, ModelReply, ModelRequest } from '@troupejs/core';
import type { Receipt, Run, ToolCall, Usage } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';

/** Where the conventions have another name for one of Troupe's providers. */
const PROVIDERS = new Map([
  ['google', 'gcp.gemini'],
  ['google-vertex', 'gcp.vertex_ai'],
  ['google-vertex-anthropic', 'gcp.vertex_ai'],
  ['amazon-bedrock', 'aws.bedrock'],
  ['azure', 'azure.ai.openai'],
  ['mistral', 'mistral_ai'],
  ['xai', 'x_ai'],
]);
const FINISH_REASONS = { end: 'stop', pause: 'stop', length: 'length', refusal: 'content_filter' };

export function ofRun({ agent, root }: Run, model: Model): Attributes {
  return {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.id': agent.id,
    'gen_ai.agent.name': agent.name,
    'gen_ai.conversation.id': root.conversation.id,
    ...ofModel(model),
  };
}

export function ofReceipt({ status, usage, costUsd, turns, denials }: Receipt): Attributes {
  return {
    ...ofUsage(usage),
    'troupe.status': status,
    'troupe.turns': turns,
    'troupe.denials': denials.length,
    'troupe.total_cost_usd': costUsd ?? undefined,
  };
}

export function ofRequest({ model, sampling, purpose }: ModelRequest, { root }: Run): Attributes {
  return {
    'gen_ai.operation.name': 'chat',
    'gen_ai.conversation.id': root.conversation.id,
    'gen_ai.request.temperature': sampling?.temperature,
    'gen_ai.request.top_p': sampling?.topP,
    'troupe.purpose': purpose,
    ...ofModel(model),
  };
}

export function ofReply(reply: ModelReply): Attributes {
  return {
    ...ofUsage(reply.usage),
    'gen_ai.response.finish_reasons': [finishReasonOf(reply)],
    'troupe.cost_usd': reply.costUsd ?? undefined,
  };
}

export function ofCall({ id, name }: ToolCall): Attributes {
  return {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': name,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.id': id,
  };
}

export function finishReasonOf({ stop, content }: ModelReply): string {
  return stop === 'end' && content.some(({ type }) => type === 'tool-call') ? 'tool_call' : FINISH_REASONS[stop];
}

export function toMessage(message: Message): object {
  if (message.role !== 'tool') return { role: message.role, parts: message.content.map(toPart) };
  return { role: 'tool', parts: [{ type: 'tool_call_response', id: message.callId, response: textOf(message) }] };
}

/** An image is named and left out, since a collector refuses spans of that size. */
export function toPart(part: ContentPart | AssistantPart): object {
  if (part.type === 'tool-call') return { type: 'tool_call', id: part.id, name: part.name, arguments: part.input };
  return part.type === 'image' ? { type: 'image', mime_type: part.mediaType } : { type: part.type, content: part.text };
}

function ofModel({ provider, id }: Model): Attributes {
  return { 'gen_ai.provider.name': PROVIDERS.get(provider.name) ?? provider.name, 'gen_ai.request.model': id };
}

function ofUsage({ input, output, cached }: Usage): Attributes {
  return {
    'gen_ai.usage.input_tokens': input,
    'gen_ai.usage.output_tokens': output,
    'gen_ai.usage.cache_read.input_tokens': cached,
  };
}
