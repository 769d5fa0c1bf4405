import { isAbsolute } from 'node:path';
import { atTop, TroupeError, type CatalogEntry, type Runtime } from '@troupejs/core';
import { promptBuilderSlot, type SetUpItem, type Survey } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { hookScripts } from '@troupejs/kit/hooks';
import { SHARED } from './ledger.ts';

/** The files that something was read from, each as what it was read as. */
export async function claimsOf(survey: Survey, runtime: Runtime): Promise<SetUpItem[]> {
  const { catalog, commands, instructions, servers } = survey;
  const honoured = (kind: string, path: string | undefined, format = SHARED, key?: string): SetUpItem[] =>
    path && isAbsolute(path) ? [{ path, key, format, kind, status: 'honoured' }] : [];
  const agents = catalog.entries.flatMap(({ agent }) => ('prompt' in agent ? [agent] : []));
  return [
    ...catalog.entries.flatMap((entry) => agentItem(entry, survey, runtime)),
    ...commands.flatMap(({ path, format }) => honoured('command', path, format)),
    ...instructions.flatMap(({ path, format, paths }) => honoured(paths ? 'rule' : 'instructions', path, format)),
    ...servers.flatMap(({ name, origin, format }) => honoured('server', origin.path, format, name)),
    ...agents.flatMap(({ origins, source }) => honoured('agent', origins?.prompt?.path, source.format)),
    ...(await imported(survey, runtime)).flatMap((path) => honoured('instructions', path)),
    ...[...hookScripts(catalog, runtime.environment)].map(([path, { format, trusted }]): SetUpItem => {
      const reason = 'The hook that runs it waits for your approval. Run "troupe trust".';
      return { path, format, kind: 'script', ...(trusted ? { status: 'honoured' } : { status: 'waiting', reason }) };
    }),
  ];
}

function agentItem(entry: CatalogEntry, { catalog }: Survey, { environment }: Runtime): SetUpItem[] {
  const { id, name, source } = entry.agent;
  if (!source.path) return [];
  const sharesFile = /\.jsonc?$/.test(source.path) && !source.path.includes('/agents/');
  const item = { path: source.path, key: sharesFile ? name : undefined, format: source.format, kind: 'agent' };
  const ignored = (reason: string): SetUpItem[] => [{ ...item, status: 'ignored', reason }];
  if (entry.status === 'loaded') {
    const { blocked: reason, hooks = [] } = entry.agent;
    if (reason === undefined) return [{ ...item, status: 'honoured' }];
    return hooks.some(({ trusted }) => !trusted) ? [{ ...item, status: 'waiting', reason }] : ignored(reason);
  }
  if (entry.status === 'rejected') return ignored(entry.agent.rejected);
  if (entry.status === 'disabled') return ignored('It is switched off. Remove that setting to use it.');
  const winner = catalog.entries.find(({ status, agent }) => status === 'loaded' && agent.id === id)?.agent.source.path;
  return ignored(
    `${winner ? displayPath(winner, environment) : 'Another agent'} has the same name, and comes first. Rename one.`,
  );
}

/** Instructions may import other files, which only the prompt shows. */
async function imported({ catalog }: Survey, runtime: Runtime): Promise<string[]> {
  try {
    const sections = await runtime.find(promptBuilderSlot)?.sections(atTop(catalog.find()), runtime.environment.cwd);
    return sections?.map(({ source }) => source) ?? [];
  } catch (error) {
    // The check of the agent reports that there is no default one.
    if (TroupeError.is(error)) return [];
    throw error;
  }
}
