import { slots, TroupeError, type Runtime, type ToolAlias } from '@troupejs/core';
import { agentWriterSlot, type AgentWriter } from '@troupejs/kit/contracts';
import { didYouMean } from '@troupejs/kit/text';

export function findWriter(format: string, runtime: Runtime): AgentWriter {
  const writers = runtime.all(agentWriterSlot);
  const writer = writers.find((each) => each.format === format.trim().toLowerCase());
  if (writer) return writer;
  const names = writers.map((each) => each.format);
  const advice = didYouMean(format, names) || ` Use one of ${names.join(', ') || 'the formats'}, or add its plugin.`;
  throw new TroupeError('unknown-format', `No installed plugin writes the format "${format}".${advice}`);
}

/** The tools that a writer's files can name. */
export function aliasesOf({ format }: AgentWriter, runtime: Runtime): readonly ToolAlias[] {
  return runtime.all(slots.loader).find((loader) => loader.format === format)?.vocabulary?.aliases ?? [];
}
