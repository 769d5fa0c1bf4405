import type { PermissionLayer } from '@troupejs/kit/contracts';
import { placeIn, revokeOthers, warnOfIgnoredFiles, type FormatAgents } from '@troupejs/kit/formats';
import { accessOf } from './access.ts';
import type { Context } from './agent.ts';
import type { Limits } from './limits.ts';
import type { Setup } from './setup.ts';
import { ENV_FILE_RULES } from './stacks.ts';

const RUNS_CODE =
  'Troupe does not run OpenCode plugins, and this one may be a guard. Write its limits as "permission" rules.';

/** What the top level of the configuration says, for the agents of other formats that it binds. */
export function setUpOf({ reader, sources, configs }: Setup, context: Context): FormatAgents['setUp'] {
  for (const folder of sources.flatMap((source) => source.folder ?? [])) {
    const files = ['plugin', 'plugins'].flatMap((name) => reader.scan(placeIn(folder, name), ''));
    warnOfIgnoredFiles(
      reader,
      files.filter(({ path }) => /\.[mc]?[jt]s$/.test(path)),
      RUNS_CODE,
    );
  }
  // Whoever writes a project's rules for OpenCode leaves `.env` out of them, because OpenCode guards it by itself.
  const isConfigured = configs.some(({ place }) => place.scope === 'project');
  const assumed: Limits = { switches: [], rules: isConfigured ? ENV_FILE_RULES : [], moreRules: [] };
  const { tools, mcp, layers } = accessOf([assumed, context.limits], context.names, context.layersOf);

  const servers: PermissionLayer = mcp.rules.map(({ grant, name: pattern = '*', origin }) => ({
    decision: grant ? 'defer' : 'deny',
    effect: 'mcp',
    subject: { type: 'wildcard', pattern },
    text: `${pattern}: ${grant}`,
    origin,
  }));
  const { model } = context;
  return {
    isMerged: true,
    permissions: [...layers, servers, ...context.layers],
    withheld: revokeOthers(
      tools,
      reader.services,
      tools.rules.find(({ grant }) => !grant)?.origin ?? configs.at(-1)?.origin,
    ),
    defaults: model && { model: model.name, origins: { model: model.origin } },
    builtins: ['opencode:general', 'opencode:explore'],
  };
}
