import type { Route } from '@troupejs/kit/contracts';
import { brokenRoute, sourceOf, textsIn, types, type Field, type FormatReader } from '@troupejs/kit/formats';
import type { Home } from './setup.ts';

const ROUTE_KEYS = ['model_provider', 'model_providers', 'openai_base_url'];
/** Codex's own providers for local models, which Troupe has under the same names. */
const LOCAL = ['ollama', 'lmstudio'];
const ON_THIS_MACHINE = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

/** The provider that the user's file picks for every model. As in Codex, a project's file has no say in this. */
export function readRoutes(homes: readonly Home[], reader: FormatReader): Route[] {
  const fromProject = homes.filter(({ scope }) => scope === 'project').flatMap(({ config }) => config.entries());
  for (const field of fromProject.filter(({ key }) => ROUTE_KEYS.includes(key))) {
    field.warn(
      'ignored-key',
      `"${field.key}" has no effect in a project, as in Codex. Move it to your own config.toml.`,
    );
  }
  const config = homes.find(({ scope }) => scope === 'user')?.config;
  if (!config) return [];
  const profile = config.get('profiles').get(types.text.read(config.get('profile').value) ?? '');
  const setting = (key: string): string | undefined =>
    (profile.get(key).exists ? profile : config).get(key).lenient(types.text);
  const common = { source: sourceOf(config, reader), isGateway: true, takesAnyName: true };

  const problem = brokenRoute(config, /^\s*(model_provider|openai_base_url)\s*=/m, reader);
  if (problem) return [{ ...common, provider: 'openai', problem }];
  const [provider = 'openai', defaultModel] = [setting('model_provider'), setting('model')];
  const entry = config.get('model_providers').get(provider);
  if (entry.exists) return [{ ...common, provider, defaultModel, ...readProvider(entry, common.source, reader) }];
  if (LOCAL.includes(provider)) return [{ ...common, provider, defaultModel, isGateway: false }];
  if (provider !== 'openai') {
    const absent = `${common.source} picks the provider "${provider}", and has no [model_providers.${provider}]. Add it.`;
    return [{ ...common, provider: 'openai', problem: absent }];
  }
  const baseUrl = setting('openai_base_url');
  return baseUrl ? [{ ...common, provider, defaultModel, baseUrl }] : [];
}

function readProvider(entry: Field, source: string, { environment: { env } }: FormatReader): Partial<Route> {
  const text = (key: string): string | undefined => entry.get(key).lenient(types.text);
  const baseUrl = text('base_url');
  const apiKeyEnv =
    text('env_key') ?? (entry.get('requires_openai_auth').value === true ? 'OPENAI_API_KEY' : undefined);
  const apiKey = text('experimental_bearer_token');
  const fromVariables = Object.entries(textsIn(entry.get('env_http_headers'))).flatMap(([header, variable]) =>
    env[variable]?.trim() ? [[header, env[variable]]] : [],
  );
  const isLocal = !apiKeyEnv && !apiKey && ON_THIS_MACHINE.test(baseUrl ?? '');
  const isChat = (text('wire_api') ?? 'responses') !== 'responses';
  return {
    protocol: 'openai',
    replaces: isLocal ? undefined : 'openai',
    problem: isChat ? `${source} gives it a "wire_api" that Codex no longer has. Set it to "responses".` : undefined,
    baseUrl: baseUrl ?? 'https://api.openai.com/v1',
    apiKeyEnv,
    apiKey,
    headers: { ...textsIn(entry.get('http_headers')), ...Object.fromEntries(fromVariables) },
    query: textsIn(entry.get('query_params')),
  };
}
