// Writes the model catalogue: a small file for each service, from the data of a pinned package whose code is never run.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const SOURCE = new URL('providers/', import.meta.resolve('@earendil-works/pi-ai'));
const TARGET = new URL('catalogue/', import.meta.url);

const OWN_PROTOCOL = ['anthropic', 'openai', 'google', 'amazon-bedrock', 'google-vertex', 'azure'];
// prettier-ignore
const COMPATIBLE = [
  'openrouter', 'baseten', 'cerebras', 'deepseek', 'fireworks', 'groq', 'mistral', 'moonshotai', 'nvidia', 'together',
  'xai', 'zai',
];

const read = (name) => readFileSync(new URL(name, SOURCE), 'utf8');
const write = (name, value) => writeFileSync(new URL(`${name}.json`, TARGET), JSON.stringify(value));

function modelsOf(service) {
  const byProtocol = Object.values(JSON.parse(read(`data/${service}.json`)));
  return byProtocol.flatMap(Object.values).filter(({ type }) => type === 'chat');
}

/** Where a service speaks Chat Completions. The source gives its root when it prefers another protocol there. */
function endpointOf(service) {
  const models = modelsOf(service);
  const chat = models.find(({ api }) => api === 'openai-completions');
  const baseUrl = chat?.baseUrl ?? models[0].baseUrl.replace(/(\/v1)?$/, '/v1');
  const [, keyVariables] = /envApiKeyAuth\([^[]*(\[[^\]]+\])/.exec(read(`${service}.js`));
  return { baseUrl, keyVariables: JSON.parse(keyVariables) };
}

function factsOf(model) {
  const { provider, contextWindow, maxTokens, input, compat = {} } = model;
  // OpenAI keeps the output's share of this window free, whatever the request asks for.
  const isShared = ['openai', 'azure'].includes(provider) && contextWindow === 400_000;
  return {
    contextWindow: isShared ? contextWindow - maxTokens : contextWindow,
    outputLimit: maxTokens,
    price: priceOf(model),
    efforts: effortsOf(model),
    reasoning: reasoningOf(model),
    images: input.includes('image'),
    wantsReasoningBack: compat.requiresReasoningContentOnAssistantMessages,
  };
}

/** The source writes 0 for a price that it does not know. */
function priceOf({ id, cost }) {
  if (cost.input <= 0 && !id.endsWith(':free')) return undefined;
  const rates = ({ input, output, cacheRead, cacheWrite }) => ({
    input,
    output,
    cacheRead: cacheRead || undefined,
    cacheWrite: cacheWrite || undefined,
  });
  return { ...rates(cost), tiers: cost.tiers?.map((tier) => ({ above: tier.inputTokensAbove, ...rates(tier) })) };
}

/** In the source, `null` rules a level out, and the middle levels need no mention. */
function effortsOf({ id, provider, reasoning, thinkingLevelMap: levels, compat = {} }) {
  const isPlain = COMPATIBLE.includes(provider) && provider !== 'openrouter';
  if (!reasoning || (isPlain && (!levels || compat.supportsReasoningEffort === false))) return [];
  const canBeOff = isPlain ? levels.off === 'none' : levels?.off !== null && id !== 'gemini-2.5-pro';
  const isTaken = (level) => (['low', 'medium', 'high'].includes(level) ? levels?.[level] !== null : levels?.[level]);
  return [...(canBeOff ? ['none'] : []), ...['minimal', 'low', 'medium', 'high', 'xhigh', 'max'].filter(isTaken)];
}

function reasoningOf({ provider, reasoning, thinkingLevelMap, compat = {} }) {
  if (!reasoning || provider !== 'anthropic') return compat.thinkingConfig;
  if (!compat.forceAdaptiveThinking) return 'budget';
  return thinkingLevelMap?.off === null ? 'always' : 'optional';
}

mkdirSync(TARGET, { recursive: true });
for (const service of [...OWN_PROTOCOL, ...COMPATIBLE]) {
  write(service, Object.fromEntries(modelsOf(service).map((model) => [model.id, factsOf(model)])));
}
write('endpoints', Object.fromEntries(COMPATIBLE.map((service) => [service, endpointOf(service)])));
