import { readFileSync } from 'node:fs';
import { TroupeError, type AgentDefinition, type Runtime } from '@troupejs/core';
import { narrowerSlot, printer, sessionStoreSlot } from '@troupejs/kit/contracts';
import type { CommandContext, Narrower, SavedRun } from '@troupejs/kit/contracts';
import { displayPath, writeAtomically } from '@troupejs/kit/files';
import { painter, plural } from '@troupejs/kit/text';
import { asText } from './as-text.ts';
import { needsOf } from './needs.ts';
import { propose, widens, type Proposal } from './propose.ts';
import { reportOn } from './report.ts';

const FEW_RUNS = 5;

export async function tighten(context: CommandContext): Promise<number> {
  const { runtime, terminal, args, flags } = context;
  const { environment } = runtime;
  const print = printer(context);
  const catalog = await runtime.agents.load();
  const agent = catalog.find(args[0]);
  const path = fileOf(agent);
  const narrower = await narrowerOf(agent, runtime);
  const runs = await savedRuns(agent, context);

  const subject = { agent, path, narrower, needs: await needsOf(agent, runs, catalog, runtime) };
  const proposal = await propose(subject, flags.allowWider === true, runtime);
  const refusal = refusalOf(proposal, flags.allowWider === true);
  const isChange = refusal === undefined && proposal.after !== proposal.before;
  if (isChange && runs.length < FEW_RUNS) {
    print.warning(`This rests on only ${plural(runs.length, 'run')}. Another task may need a tool that it takes away.`);
  }
  const written = isChange && flags.write === true;
  if (written) await apply(path, proposal);

  const shown = displayPath(path, environment);
  const report = reportOn({ subject, runs, proposal, path: shown, refusal, written }, runtime);
  if (flags.json) print.json(report);
  else print.styled(asText(report, painter(terminal.stdout, environment.env)));
  return refusal === undefined ? 0 : 1;
}

function fileOf({ id, source }: AgentDefinition): string {
  if (source.path && ['project', 'user'].includes(source.scope)) return source.path;
  throw new TroupeError(
    'usage',
    `${id} is not a file of yours. Copy it with "troupe agent convert", and run the copy.`,
  );
}

function narrowerOf({ id, source: { format } }: AgentDefinition, runtime: Runtime): Promise<Narrower> {
  const found = runtime.all(narrowerSlot).find((each) => each.format === format);
  if (found) return found.load();
  throw new TroupeError('cannot-tighten', `The plugin for ${format} cannot change its files. Edit ${id} by hand.`);
}

async function savedRuns(agent: AgentDefinition, context: CommandContext): Promise<readonly SavedRun[]> {
  const saved = await context.runtime.find(sessionStoreSlot)?.runsOf?.(agent);
  if (!saved) throw new TroupeError('no-sessions', 'No run is saved while the sessions plugin is off. Switch it on.');
  for (const warning of saved.warnings) printer(context).warning(warning);
  if (saved.runs.length > 0) return saved.runs;
  throw new TroupeError('no-runs', `${agent.id} has no saved runs to go by. Give it some typical tasks first.`);
}

function refusalOf(proposal: Proposal, mayWiden: boolean): string | undefined {
  if (proposal.flaw !== undefined) return `It cannot be tightened. ${proposal.flaw} Edit it by hand, or convert it.`;
  if (mayWiden || !widens(proposal)) return undefined;
  return 'Its format can say this only in a way that also widens something. To accept that, add --allow-wider.';
}

async function apply(path: string, { before, after }: Proposal): Promise<void> {
  if (readFileSync(path, 'utf8') === before) return writeAtomically(path, after);
  throw new TroupeError('not-written', `${path} has changed meanwhile, so nothing was written. Try again.`);
}
