import type { Route } from '@troupejs/kit/contracts';
import { awaitingTrust, shownAddress, sourceOf, textsIn, types } from '@troupejs/kit/formats';
import type { Field, FormatReader } from '@troupejs/kit/formats';
import type { Setup } from './setup.ts';
import { expand } from './variables.ts';

/** The protocol of each package that `npm` may name. Nothing is ever installed. */
const PROTOCOLS: readonly (readonly [RegExp, string])[] = [
  [/^@ai-sdk\/anthropic$/, 'anthropic'],
  [/^@ai-sdk\/openai$/, 'openai'],
  [/^@ai-sdk\/google$/, 'google'],
  [/^@ai-sdk\/azure$/, 'azure'],
  [/^@ai-sdk\/amazon-bedrock$/, 'amazon-bedrock'],
  [/^@ai-sdk\/google-vertex(\/anthropic)?$/, 'google-vertex'],
  [/^@ai-sdk\/(openai-compatible|cerebras|deepseek|groq|mistral|togetherai|xai)$|^@openrouter\//, 'compatible'],
];

/** The clouds' options, as the variables that say the same. */
const VARIABLES = {
  region: 'AWS_REGION',
  profile: 'AWS_PROFILE',
  project: 'GOOGLE_VERTEX_PROJECT',
  location: 'GOOGLE_VERTEX_LOCATION',
  resourceName: 'AZURE_RESOURCE_NAME',
};

/** One for each entry under `provider`, merged key by key across the files. */
export function readRoutes({ reader, configs }: Setup): Route[] {
  const routes = new Map<string, Route>();
  for (const entry of configs.flatMap((config) => config.get('provider').entries())) {
    const [below, above] = [routes.get(entry.key), readEntry(entry.apart(), reader)];
    routes.set(entry.key, {
      ...below,
      ...(Object.fromEntries(Object.entries(above).filter(([, value]) => value !== undefined)) as unknown as Route),
      ...((above.apiKey ?? above.apiKeyEnv) && { apiKey: above.apiKey, apiKeyEnv: above.apiKeyEnv }),
      env: { ...below?.env, ...above.env },
      headers: { ...below?.headers, ...above.headers },
      query: { ...below?.query, ...above.query },
      models: { ...below?.models, ...above.models },
    });
  }
  return [...routes.values()];
}

function readEntry(entry: Field, reader: FormatReader): Route {
  const common = { provider: entry.key, source: sourceOf(entry, reader) };
  const written = addressIn(entry);
  const options = ['apiKey', 'headers', 'queryParams', ...Object.keys(VARIABLES)];
  const connects = written || entry.get('npm', 'env').exists || entry.get('options').get('', ...options).exists;
  if (!connects) return { ...common, models: readModels(entry, entry.place.scope !== 'project') };

  const address = written ? shownAddress(written) : 'its usual address';
  const summary = `send requests for OpenCode's provider "${entry.key}" to ${address}, with ${describeKey(entry)}`;
  if (!reader.trusts(entry.place, summary, entry.value)) {
    return written ? { ...common, isGateway: true, problem: awaitingTrust(common.source) } : common;
  }
  const expanded = entry.rewritten((text) => expand(text, entry, reader));
  const connection = readConnection(entry, expanded);
  const unset = written && !connection.baseUrl ? `${written}, its address, is empty. Set that variable.` : undefined;
  const failure = entry.failure ?? unset ?? connection.problem;
  const problem = failure && `${common.source} sets it up, but not in a way that works. ${failure}`;
  return {
    ...common,
    ...connection,
    isGateway: written ? true : undefined,
    problem,
    models: readModels(expanded, true),
  };
}

function readConnection(entry: Field, expanded: Field): Partial<Route> {
  const options = expanded.get('options');
  const npm = expanded.get('npm').lenient(types.text);
  const protocol = PROTOCOLS.find(([pattern]) => pattern.test(npm ?? ''))?.[1];
  const apiKeyEnv = keyVariableOf(entry);
  const { apiKey, ...others } = textsIn(options);
  const variables = Object.entries(VARIABLES).flatMap(([key, name]) => (others[key] ? [[name, others[key]]] : []));
  return {
    protocol,
    problem: npm && !protocol ? `Troupe does not know the protocol of ${npm}. Name an "@ai-sdk" package.` : undefined,
    baseUrl: addressIn(expanded),
    apiKeyEnv,
    apiKey: apiKeyEnv ? undefined : apiKey?.trim() || undefined,
    env: Object.fromEntries(variables),
    headers: textsIn(options.get('headers')),
    query: textsIn(options.get('queryParams')),
  };
}

function addressIn(entry: Field): string | undefined {
  return (
    types.text.read(entry.get('options').get('baseURL', 'endpoint').value) ?? types.text.read(entry.get('api').value)
  );
}

/** A key that is only a variable's name stays one, so that a message can say which to set. */
function keyVariableOf(entry: Field): string | undefined {
  const key = types.text.read(entry.get('options').get('apiKey').value);
  return key === undefined ? types.texts.read(entry.get('env').value)?.[0] : /^\{env:(\w+)\}$/.exec(key)?.[1];
}

function describeKey(entry: Field): string {
  const references = new Set(JSON.stringify(entry.value).match(/\{(env|file):[^{}"]+\}/g));
  const variable = keyVariableOf(entry);
  if (variable) references.add(`{env:${variable}}`);
  return references.size > 0 ? [...references].join(' and ') : 'any key that it has';
}

/** A price decides what a cost limit allows, so it counts only from a file that the user stands behind. */
function readModels(entry: Field, withPrices: boolean): Route['models'] {
  const read = (model: Field): NonNullable<Route['models']>[string] => {
    const [limit, cost] = [model.get('limit'), model.get('cost')];
    const [input, output, cacheRead, cacheWrite] = ['input', 'output', 'cache_read', 'cache_write'].map((key) =>
      types.number.read(cost.get(key).value),
    );
    const isPriced = withPrices && input !== undefined && output !== undefined;
    const facts = {
      id: model.get('id').lenient(types.text),
      contextWindow: types.count.read(limit.get('context').value),
      maxOutput: types.count.read(limit.get('output').value),
      price: isPriced ? { input, output, cacheRead, cacheWrite } : undefined,
    };
    return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));
  };
  return Object.fromEntries(
    entry
      .get('models')
      .entries()
      .map((model) => [model.key, read(model)]),
  );
}
