import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { TroupeError, type AgentDefinition, type PluginUse, type Runtime } from '@troupejs/core';
import { runtimeFactorySlot, type AgentDraft, type AgentWriter } from '@troupejs/kit/contracts';
import { withScratch } from '@troupejs/kit/files';

export interface Written {
  readonly files: Awaited<ReturnType<AgentWriter['files']>>;
  /** As its format's loader reads those files. */
  readonly agent: AgentDefinition;
}

/** An empty project, in which a draft can be written and loaded back before any real file is touched. */
export interface Rehearsal {
  readonly runtime: Runtime;
  write(draft: AgentDraft): Promise<Written>;
}

export function rehearse<T>(
  real: Runtime,
  writer: AgentWriter,
  work: (rehearsal: Rehearsal) => Promise<T>,
  plugins: readonly PluginUse[] = [],
): Promise<T> {
  return withScratch(async ({ project, home }) => {
    await mkdir(join(project, relative(real.environment.projectRoot, real.environment.cwd)), { recursive: true });
    const runtime = await real.get(runtimeFactorySlot)({
      projectRoot: project,
      env: { HOME: home },
      plugins,
      trust: 'preview',
    });
    const folder = writer.folders(runtime.environment).project;

    const write = async (draft: AgentDraft): Promise<Written> => {
      const files = await writer.files(draft);
      await rm(folder, { recursive: true, force: true });
      for (const { path, text } of files) {
        await mkdir(dirname(join(folder, path)), { recursive: true });
        await writeFile(join(folder, path), text);
      }
      const { entries } = await runtime.agents.load();
      const entry = entries.find(({ agent }) => agent.source.path === join(folder, files[0]?.path ?? ''));
      if (entry?.status === 'loaded') return { files, agent: entry.agent };
      const reason = entry?.status === 'rejected' ? entry.agent.rejected : 'It is not found as an agent.';
      throw new TroupeError('not-written', `As ${writer.format}, "${draft.name}" would not load: ${reason}`);
    };
    return work({ runtime, write }).finally(() => runtime.close());
  });
}
