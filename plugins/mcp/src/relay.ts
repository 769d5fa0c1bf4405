import { phases, type AssistantPart, type Message, type Middleware, type Run, type Tool } from '@troupejs/core';
import { isObject } from '@troupejs/kit/tools';

/** Stands in the list for every tool that is found by search, so that the list, and with it the cache, never changes. */
export const relayTool: Tool<{ name: string }> = {
  name: 'call_mcp_tool',
  description: 'Calls an MCP tool that search_mcp_tools has found.',
  parameters: {
    type: 'object',
    properties: {
      name: { type: 'string', description: 'As the search gave it.' },
      arguments: { type: 'object', description: "By that tool's schema.", additionalProperties: true },
    },
    required: ['name'],
  },
  can: [],
  implied: true,
  // A call of a tool that the agent has never gets here.
  run({ name }) {
    throw new Error(`You have no MCP tool "${name}". Find its name with search_mcp_tools.`);
  },
};

const wrapped = new WeakMap<Message, Message>();

/** Only the model sees the relay. The history, the hooks and the checkpoint see a call of the tool itself. */
export const relay: Middleware = {
  name: 'mcp-relay',
  order: phases.extend,
  async model(request, run, next) {
    if (!request.tools.some(({ name }) => name === relayTool.name)) return next(request);
    const names = relayedIn(run);
    const reply = await next({ ...request, messages: request.messages.map((message) => wrap(message, names)) });
    return { ...reply, content: reply.content.map((part) => unwrap(part, names)) };
  },
};

function relayedIn({ tools }: Run): ReadonlySet<string> {
  return new Set(tools.flatMap(({ name, mcp, unlisted }) => (mcp && unlisted ? name : [])));
}

function unwrap(part: AssistantPart, names: ReadonlySet<string>): AssistantPart {
  if (part.type !== 'tool-call' || part.name !== relayTool.name || !isObject(part.input)) return part;
  const { name, arguments: given, ...beside } = part.input;
  return typeof name === 'string' && names.has(name) ? { ...part, name, input: decoded(given) ?? beside } : part;
}

/** Models often write an object without a schema of its own as text. */
function decoded(given: unknown): unknown {
  try {
    return typeof given === 'string' ? JSON.parse(given) : given;
  } catch {
    return given;
  }
}

function wrap(message: Message, names: ReadonlySet<string>): Message {
  const isRelayed = (part: { readonly type?: string; readonly name?: string }): boolean => names.has(part.name ?? '');
  if (message.role === 'user' || !(message.role === 'tool' ? isRelayed(message) : message.content.some(isRelayed)))
    return message;
  const wrapCall = (part: AssistantPart): AssistantPart =>
    part.type === 'tool-call' && isRelayed(part)
      ? { ...part, name: relayTool.name, input: { name: part.name, arguments: part.input } }
      : part;
  const asSent =
    wrapped.get(message) ??
    (message.role === 'tool'
      ? { ...message, name: relayTool.name }
      : { ...message, content: message.content.map(wrapCall) });
  wrapped.set(message, asSent);
  return asSent;
}
