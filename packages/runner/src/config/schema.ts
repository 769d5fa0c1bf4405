import { PERMISSION_MODES } from '@troupejs/kit/contracts';
import * as z from 'zod/mini';

function field<T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> {
  return z.optional(schema).check(z.describe(description));
}

const name = z.string().check(z.trim(), z.minLength(1));
const positive = z.number().check(z.positive());
const count = z.int().check(z.positive());
const price = z.number().check(z.nonnegative());
const rules = z.array(name);
const anyObject = z.record(z.string(), z.unknown());

const model = z.strictObject({
  contextWindow: field(count, 'Tokens that the model can hold.'),
  maxOutput: field(count, 'The most tokens of one reply.'),
  price: field(
    z.strictObject({ input: price, output: price, cacheRead: z.optional(price), cacheWrite: z.optional(price) }),
    'US dollars for a million tokens.',
  ),
  efforts: field(z.array(name), 'The effort levels that it takes, lowest first.'),
});

const provider = z.strictObject({
  protocol: field(name, 'The provider that speaks to a new endpoint. The default is "compatible".'),
  baseUrl: field(z.url({ protocol: /^https?$/ }), 'Where requests go.'),
  apiKeyEnv: field(name, 'The environment variable that holds the key.'),
  headers: field(z.record(z.string(), z.string()), 'Sent with every request.'),
  models: field(z.record(z.string(), model), 'Facts about its models, by id.'),
  options: field(anyObject, 'Switches that only this protocol knows.'),
});

const permissions = z.strictObject({
  mode: field(z.enum(PERMISSION_MODES), 'What goes ahead without asking.'),
  allow: field(rules, 'Calls that are approved in advance, such as "shell(npm test *)".'),
  ask: field(rules, 'Calls that always need approval.'),
  deny: field(rules, 'Calls that no agent may make, such as "read(.env)".'),
  sandbox: field(z.boolean(), "Confine commands with the operating system's help."),
});

const limits = z.strictObject({
  maxTurns: field(count, 'Model turns for one message, in the whole tree.'),
  maxCostUsd: field(positive, 'Spending for a conversation, in the whole tree.'),
  timeoutSeconds: field(positive, 'Time for one message.'),
  maxDepth: field(z.int().check(z.nonnegative()), 'Levels of delegation.'),
  maxWidth: field(count, 'Subagents running at once.'),
  maxSubagents: field(count, 'Subagents started for one message.'),
  retries: field(z.int().check(z.nonnegative()), 'How often a failed request is sent again.'),
  idleTimeoutSeconds: field(positive, 'How long a model may send nothing.'),
});

export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: field(z.literal(1), 'The version of this format.'),
  plugins: field(
    z.union([z.array(name), z.record(z.string(), z.union([z.boolean(), anyObject]))]),
    'Plugins by package name or path: a list, or a map to their options. false switches one off.',
  ),
  agent: field(name, 'The agent to run when none is named.'),
  adopt: field(z.array(name), 'The formats whose set-up the default agent adopts. The default is all of them.'),
  model: field(name, 'The default model, as PROVIDER/ID.'),
  models: field(z.record(z.string(), name), 'The alias table. A key may hold wildcards.'),
  modelFallback: field(z.boolean(), 'false makes it an error when the model that an agent names cannot be served.'),
  providers: field(z.record(z.string(), provider), 'Changes to known providers, and new endpoints.'),
  mcpServers: field(z.record(z.string(), anyObject), 'MCP servers, by name.'),
  permissions: z.optional(permissions),
  limits: z.optional(limits),
  telemetry: field(
    z.boolean(),
    "Export traces to where the OTEL_* variables say. Only the user's own file may set it.",
  ),
});

export type Config = z.infer<typeof configSchema>;
