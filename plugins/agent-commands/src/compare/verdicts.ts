import type { Run, Tool } from '@troupejs/core';
import type { PermissionMode } from '@troupejs/kit/contracts';
import { probesOf, type Probe } from './probes.ts';
import { inWords, type Change, type Side } from './side.ts';

/** Strictest first. */
const DECISIONS = ['deny', 'ask', 'allow'] as const;
const MOST_EXAMPLES = 5;

/** How the gates that guard real runs would treat the same calls of these tools on each side. */
export async function compareVerdicts(before: Side, after: Side, tools: readonly Tool[]): Promise<Change[]> {
  if (rulesOf(before) === rulesOf(after)) return [];
  const probes = tools.flatMap((tool) => probesOf(tool, [before, after]));
  const examples = new Map<string, Probe[]>();
  // With full access only the agent's own limits show; with no flag, what it gets without asking shows too.
  for (const mode of ['full-access', undefined] as const) {
    const [old, now] = await Promise.all([ranksOf(before, probes, mode), ranksOf(after, probes, mode)]);
    for (const [index, probe] of probes.entries()) {
      const [from = 0, to = 0] = [old[index], now[index]];
      if (from === to) continue;
      const lead =
        from === 0 ? 'may now' : to === 0 ? 'may no longer' : to > from ? 'no longer asks to' : 'now asks to';
      examples.set(lead, [...(examples.get(lead) ?? []), probe]);
    }
  }
  return [...examples].map(([lead, changed]) => {
    const doings = new Set(changed.map(({ doing }) => doing));
    const shown = [...doings].filter((doing) => !isCoveredBy(doings, doing));
    const more = shown.length > MOST_EXAMPLES ? [`${shown.length - MOST_EXAMPLES} more`] : [];
    const direction = lead === 'may now' || lead === 'no longer asks to' ? 'wider' : 'narrower';
    return {
      direction,
      kind: 'rule',
      tools: [...new Set(changed.map(({ tool }) => tool.name))],
      text: `${lead} ${inWords([...shown.slice(0, MOST_EXAMPLES), ...more])}`,
    };
  });
}

/** All that the gates go by, without what differs only because the sides lie in different folders or on different lines. */
function rulesOf({ agent, runtime: { environment } }: Side): string {
  const { permissions, permissionMode, native, asTop, source } = agent;
  const rules = [source.format, permissions, permissionMode, native, asTop, environment.settings.permissions];
  return JSON.stringify(rules, (key, value: unknown) => (key === 'origin' ? undefined : value)).replaceAll(
    environment.projectRoot,
    '.',
  );
}

/** `run "git push …"` says all that `run "git push git log …"` does, and `run any command` all that either does. */
function isCoveredBy(doings: ReadonlySet<string>, doing: string): boolean {
  return [...doings].some((other) => {
    const stem = /^(\w+ )any |^(.*)…"?$/.exec(other)?.slice(1).find(Boolean);
    return other !== doing && stem !== undefined && doing.startsWith(stem) && !/^\w+ (any|files outside) /.test(doing);
  });
}

async function ranksOf(
  { agent, runtime }: Side,
  probes: readonly Probe[],
  mode: PermissionMode | undefined,
): Promise<number[]> {
  const rank = async ({ tool, input, effectIn }: Probe, run: Run): Promise<number> =>
    DECISIONS.indexOf((await run.judge({ tool, input, effects: [effectIn(runtime.environment)] })).decision);
  return runtime.inspect({ agent, permissions: { mode } }, (run) =>
    Promise.all(probes.map((probe) => rank(probe, run))),
  );
}
