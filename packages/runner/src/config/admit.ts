import { DEFAULT_LIMITS, PERMISSION_MODES, type Limits } from '@troupejs/kit/contracts';
import type { Config } from './schema.ts';

type Allows = (summary: string, content?: unknown) => boolean;

/** What holds of a project's configuration: whatever tightens the user's own, and whatever the user has approved. */
export function admitProjectConfig(project: Config, user: Config, allows: Allows): Config {
  const { mode, allow, sandbox, ...restrictions } = project.permissions ?? {};
  const isLooser = mode && PERMISSION_MODES.indexOf(mode) > PERMISSION_MODES.indexOf(user.permissions?.mode ?? 'ask');
  const userLimits = { ...DEFAULT_LIMITS, ...user.limits };
  return {
    agent: project.agent,
    adopt:
      project.adopt && allows(`adopt only the set-up of: ${project.adopt.join(', ') || 'no format'}`)
        ? project.adopt
        : undefined,
    model: project.model,
    // A project may switch it off, and cannot undo the user's doing so.
    modelFallback: user.modelFallback === false ? undefined : project.modelFallback,
    // The MCP plugin and the plugin loader ask about each of theirs, with what they alone know of it.
    mcpServers: project.mcpServers,
    plugins: project.plugins,
    models: keep(project.models, (alias, target) => {
      const overridesUser = /[*?/]/.test(alias) || Object.hasOwn(user.models ?? {}, alias);
      return !overridesUser || allows(`use the model ${target} in place of "${alias}"`);
    }),
    providers: keep(project.providers, (name, provider) => {
      const { baseUrl = 'its usual address', apiKeyEnv } = { ...user.providers?.[name], ...provider };
      const key = apiKeyEnv ? `the key in ${apiKeyEnv}` : 'any key that it has';
      return allows(`send requests for the provider "${name}" to ${baseUrl}, with ${key}`, provider);
    }),
    limits: keep(project.limits, (name, value) => {
      return value <= userLimits[name as keyof Limits] || allows(`raise the limit ${name} to ${value}`);
    }),
    permissions: {
      ...restrictions,
      mode: isLooser && !allows(`set the permission mode to ${mode}`) ? undefined : mode,
      allow: allow?.filter((rule) => allows(`approve ${rule} in advance`)),
      // No project switches off a sandbox that the user asked for.
      sandbox: sandbox || undefined,
    },
  };
}

function keep<T>(
  map: Readonly<Record<string, T | undefined>> | undefined,
  test: (key: string, value: T) => boolean,
): Record<string, T> {
  const entries = Object.entries(map ?? {}).filter((entry): entry is [string, T] => entry[1] !== undefined);
  return Object.fromEntries(entries.filter(([key, value]) => test(key, value)));
}
