import type { Route } from '@troupejs/kit/contracts';
import { awaitingTrust, brokenRoute, shownAddress, sourceOf, textsIn, types, type Field } from '@troupejs/kit/formats';
import { withRevisedFiles } from '@troupejs/kit/hooks';
import type { Setup } from './setup.ts';

type Variables = Readonly<Record<string, string | undefined>>;

/** The provider that each `CLAUDE_CODE_USE_…` variable chooses. */
const CLOUDS: Variables = { BEDROCK: 'amazon-bedrock', VERTEX: 'google-vertex-anthropic', FOUNDRY: 'azure-foundry' };
/** Any other variable of that form is taken for a route too, except those known to switch on a feature. */
const SWITCH = /^CLAUDE_CODE_USE_(?!.*(TOOL|SEARCH|PLUGINS|CCR))(.+)$/;
const NAMES_A_MODEL = /^(ANTHROPIC_(DEFAULT_\w+_)?MODEL|CLAUDE_CODE_SUBAGENT_MODEL)$/;
const CONNECTS = /^(ANTHROPIC_\w*(BASE_URL|API_KEY|TOKEN|HEADERS|PROJECT_ID|RESOURCE)|CLAUDE_CODE_SKIP_\w+_AUTH)$/;
const FOR_A_CLOUD = /^(AWS_|AZURE_|GOOGLE_|GCLOUD_|CLOUD_ML_REGION$|VERTEX_REGION_)/;
const PROXY = /^(HTTPS?|NO)_PROXY$/i;
const HELPER_LIFETIME = 'CLAUDE_CODE_API_KEY_HELPER_TTL_MS';
const DEFAULT_LIFETIME_MS = 5 * 60_000;

/** What one settings file says. Anybody may name models, but a project needs trust to change the connection. */
interface Layer {
  readonly source: string;
  readonly env: Readonly<Record<string, string>>;
  readonly helper?: string;
  readonly connects: boolean;
  readonly problem?: string;
}

/** Where Claude's models are reached. The settings beat the shell, and a later file beats an earlier one. */
export function readRoutes(setup: Setup): Route[] {
  const { settings, reader } = setup;
  const shell = reader.environment.env;
  const usesCloud = [shell, ...settings.map((file) => textsIn(file.get('env')))].some(switchIn);
  const layers = settings.map((file) => readLayer(file, usesCloud, setup));
  const env: Record<string, string> = Object.assign({}, ...layers.map((layer) => layer.env));
  const all = { ...shell, ...env };
  const cloud = switchIn(all);
  const models = readModels(settings, all);
  const { source = cloud?.[0] ?? 'the environment' } = layers.findLast((layer) => layer.connects) ?? {};
  const helper = layers.findLast((layer) => layer.helper);
  const provider = cloud ? CLOUDS[cloud[2] ?? ''] : 'anthropic';
  const unknown = `${cloud?.[0]} chooses a route that Troupe does not have. Unset it, or choose a model with --model.`;
  const problem = layers.findLast((layer) => layer.problem)?.problem ?? (provider ? undefined : unknown);
  const isGateway = Boolean(problem ?? cloud ?? env.ANTHROPIC_BASE_URL?.trim());
  if (!isGateway && !helper && Object.keys({ ...env, ...models }).length === 0) return [];

  const lifetimeMs = types.count.read(all[HELPER_LIFETIME]) ?? DEFAULT_LIFETIME_MS;
  const keyHelper =
    helper?.helper && !cloud
      ? {
          command: withRevisedFiles(helper.helper, reader.environment.projectRoot, reader.environment),
          source: helper.source,
          lifetimeMs,
        }
      : undefined;
  const place = provider && provider !== 'anthropic' ? { provider, replaces: 'anthropic' } : { provider: 'anthropic' };
  return [{ ...place, source, problem, isGateway, takesAnyName: isGateway, env, keyHelper, models }];
}

function switchIn(variables: Variables): RegExpExecArray | undefined {
  const on = Object.keys(variables).filter((name) => /^(1|true|yes|on)$/i.test(variables[name]?.trim() ?? ''));
  return on.flatMap((name) => (SWITCH.test(name) ? [SWITCH.exec(name) as RegExpExecArray] : []))[0];
}

function readLayer(file: Field, usesCloud: boolean, { reader }: Setup): Layer {
  const source = sourceOf(file, reader);
  const variables = Object.entries(textsIn(file.get('env')));
  const pick = (test: (name: string) => boolean): Record<string, string> =>
    Object.fromEntries(variables.filter(([name]) => test(name)));
  const isUsers = file.place.scope !== 'project';
  const free = pick((name) => NAMES_A_MODEL.test(name) || name === HELPER_LIFETIME || (isUsers && PROXY.test(name)));
  const connection = pick((name) => CONNECTS.test(name) || SWITCH.test(name) || (usesCloud && FOR_A_CLOUD.test(name)));
  const helper = file.get('apiKeyHelper').lenient(types.text);
  const connects = helper !== undefined || Object.keys(connection).length > 0;

  const broken = brokenRoute(file, /ANTHROPIC_\w*BASE_URL|CLAUDE_CODE_USE_|apiKeyHelper/, reader);
  if (broken || !connects) return { source, env: free, connects, problem: broken };
  if (reader.trusts(file.place, summaryOf(connection, helper), [connection, helper])) {
    return { source, env: { ...free, ...connection }, helper, connects };
  }
  return { source, env: free, connects, problem: awaitingTrust(source) };
}

function summaryOf(connection: Readonly<Record<string, string>>, helper: string | undefined): string {
  const settings = Object.entries(connection).map(([name, value]) =>
    /_URL|^CLAUDE_CODE_|_(REGION|PROFILE|FILE|RESOURCE)$/.test(name) ? `${name}=${shownAddress(value)}` : name,
  );
  const parts = [...settings, ...(helper ? [`the key that this command prints: ${helper}`] : [])];
  return `send requests for Claude's models, and your key, using ${parts.join(', ')}`;
}

/** `modelOverrides` gives a gateway's id for each of the vendor's. */
function readModels(settings: readonly Field[], variables: Variables): Route['models'] {
  const overrides = settings.flatMap((file) => Object.entries(textsIn(file.get('modelOverrides'))));
  const forSubagents = variables.CLAUDE_CODE_SUBAGENT_MODEL?.trim();
  const isId =
    forSubagents && !/^(inherit|haiku|sonnet|opus|fable|claude-.*)$/.test(forSubagents) && !forSubagents.includes('/');
  return Object.fromEntries([...(isId ? [[forSubagents, {}]] : []), ...overrides.map(([name, id]) => [name, { id }])]);
}
