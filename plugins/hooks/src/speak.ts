import { findMismatch, slots, type CheckedCall, type Run, type ToolAlias, type Vocabulary } from '@troupejs/core';
import { STANDARD_TOOLS, type HookDialect, type SpokenCall, type StandardTools } from '@troupejs/kit/contracts';
import { plainMcpName, spellMcpName } from '@troupejs/kit/powers';
import { pathIn } from '@troupejs/kit/tools';

type Input = Readonly<Record<string, unknown>>;
type Canonical = readonly [tool: string, input: Input];

/**
 * A call in the words of a hook's format. Where that format has no such tool, the call is told as the reads, writes and
 * commands that it amounts to, so that a guard on editing also sees a patch.
 */
export async function speak(real: CheckedCall, dialect: HookDialect, run: Run): Promise<SpokenCall[]> {
  const { id, tool } = real;
  const input = Object(real.input) as Input;
  const vocabulary = vocabularyOf(dialect, run);
  if (tool.mcp) {
    return [
      {
        id,
        real,
        name: plainMcpName(spellMcpName(vocabulary?.mcpName, tool.mcp.server, tool.mcp.tool)),
        input,
        isWhole: true,
      },
    ];
  }
  const say = ([name, canonical]: Canonical, isWhole: boolean, given?: unknown): SpokenCall[] => {
    const alias = aliasOf(name, vocabulary);
    if (!alias) return [];
    const express = (values: Input): Input => alias.express?.(name, values) ?? values;
    // Hooks are written for tools whose models always give whole paths.
    const whole = typeof canonical.path === 'string' ? express({ path: pathIn(run, canonical.path) }) : {};
    return [{ id, real, isWhole, name: alias.name, input: { ...(given ?? express(canonical)), ...whole } }];
  };

  const alias = aliasOf(tool.name, vocabulary);
  const isOwnWords = run.agent.source.format === dialect.format && alias?.name === real.name && !real.by;
  if (alias && isOwnWords && real.given) return say([tool.name, input], true, real.given);
  if (alias) return partsOf(tool.name, input).flatMap((part, _, all) => say(part, all.length === 1));

  const standIns = (await standInsFor(real, run)).flatMap((each) => say(each, false));
  const isStandard = STANDARD_TOOLS.some((name) => name === tool.name);
  return isStandard && standIns.length > 0
    ? standIns
    : [{ id, real, name: tool.name, input, isWhole: true }, ...standIns];
}

/** The canonical arguments that a hook's new ones stand for. Throws when they cannot be the same call's. */
export function translate(spoken: SpokenCall, updated: Input, dialect: HookDialect, run: Run): unknown {
  const { tool, input } = spoken.real;
  const alias = tool.mcp ? undefined : aliasOf(tool.name, vocabularyOf(dialect, run));
  if (!spoken.isWhole)
    throw new Error(`it rewrote only a part of this call of ${tool.name}. Make the call with a simpler tool.`);
  const mismatch = findMismatch(
    { ...(alias?.parameters(tool) ?? tool.parameters), additionalProperties: true },
    updated,
  );
  if (mismatch !== undefined) throw new Error(`its new arguments do not fit ${spoken.name}. ${mismatch}`);
  if (!alias) return updated;
  const meant = alias.translate(updated);
  if (meant.tool !== tool.name) throw new Error(`its new arguments make ${spoken.name} a call of another kind.`);
  // What the hook's format cannot say, such as a command's folder, stays as it was.
  const { edits: _edits, ...before } = input as Input;
  return { ...before, ...(meant.input as Input) };
}

function vocabularyOf({ format, vocabulary }: HookDialect, run: Run): Vocabulary | undefined {
  return vocabulary ?? run.services.all(slots.loader).find((loader) => loader.format === format)?.vocabulary;
}

function aliasOf(tool: string, vocabulary: Vocabulary | undefined): ToolAlias | undefined {
  return vocabulary?.aliases.find(({ tools }) => tools.includes(tool));
}

/** No format's hooks know an edit with several replacements. */
function partsOf(tool: string, input: Input): Canonical[] {
  const edit = input as StandardTools['edit'];
  if (tool !== 'edit' || !('edits' in edit)) return [[tool, input]];
  return edit.edits.map((replacement) => [tool, { path: edit.path, ...replacement }]);
}

const previews = new WeakMap<CheckedCall['effects'], ReturnType<NonNullable<CheckedCall['tool']['preview']>>>();

async function standInsFor({ tool, input, effects }: CheckedCall, run: Run): Promise<Canonical[]> {
  // Kept, because after the call the files no longer show what it changed. One that cannot apply fails by itself.
  const preview = previews.get(effects) ?? (tool.preview?.(input, run) ?? Promise.resolve([])).catch(() => []);
  previews.set(effects, preview);
  const changes = await preview;
  return effects.flatMap((effect): Canonical[] => {
    if (effect.type === 'execute') return [['shell', { command: effect.command, cwd: effect.cwd }]];
    if (effect.type === 'read') return [['read', { path: effect.path }]];
    if (effect.type !== 'write') return [];
    const { path, change } = effect;
    const { before = '', after = '' } = changes.find((each) => each.path === path) ?? {};
    if (change === 'modify' || change === 'delete') return [['edit', { path, old_string: before, new_string: after }]];
    return [['write', { path, content: after }]];
  });
}
