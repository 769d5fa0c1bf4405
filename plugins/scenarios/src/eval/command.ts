import { messageOf, TroupeError } from '@troupejs/core';
import { maskSecrets, printer, type CommandContext } from '@troupejs/kit/contracts';
import { resolvePath, writeAtomically } from '@troupejs/kit/files';
import { painter, safeJson } from '@troupejs/kit/text';
import pLimit from 'p-limit';
import { asJUnit } from './as-junit.ts';
import { asTable } from './as-table.ts';
import { conclusionOf } from './conclusion.ts';
import { measure } from './measure.ts';
import { merge } from './merge.ts';
import { readEvaluation, type Evaluation } from './record.ts';
import { counterpartOf, reportOn, summarise, type Report, type Summary } from './summary.ts';

export async function evaluate(context: CommandContext): Promise<number> {
  const { runtime, terminal, args, flags } = context;
  const { cwd, home, env } = runtime.environment;
  const locate = (path: unknown): string => resolvePath(String(path), cwd, home);
  const baseline = flags.baseline === undefined ? undefined : summarise(readEvaluation(locate(flags.baseline)));
  if (baseline && flags.report !== undefined && locate(flags.report) === locate(flags.baseline)) {
    throw new TroupeError('usage', '--report would overwrite the baseline. Give it another file.');
  }
  const save = flags.report === undefined ? undefined : saver(locate(flags.report), context);
  const keep = async (evaluation: Evaluation): Promise<void> => save?.(reportOn(evaluation, baseline ?? []));
  const approve = (evaluation: Evaluation): void => baseline && requireCounterparts(evaluation, baseline, context);

  const evaluation = flags.merge ? merge(args.map(locate)) : await measure(context, { approve, keep });
  if (flags.merge) approve(evaluation);
  const report = reportOn(evaluation, baseline ?? []);

  const print = printer(context);
  const output = flags.json ? 'json' : (flags.output ?? 'text');
  if (output === 'json') print.json(report);
  else if (output === 'junit') print.text(asJUnit(report));
  else print.styled(asTable(report, painter(terminal.stdout, env)));
  const { code, text } = conclusionOf(report);
  if (output === 'text') print.text(`\n${text}`);
  else if (code !== 0) print.warning(text);
  await save?.(report);
  return code;
}

/** Writes the whole report each time, in one step and in order, so that the file is whole whenever the process dies. */
function saver(path: string, { runtime }: CommandContext): (report: Report) => Promise<void> {
  const inTurn = pLimit(1);
  return (report) =>
    inTurn(() => writeAtomically(path, `${maskSecrets(runtime, safeJson(report, 2))}\n`)).catch((cause: unknown) => {
      const message = `Cannot write the report ${path}: ${messageOf(cause)}. Give --report another file.`;
      throw new TroupeError('report-not-saved', message, { cause });
    });
}

/** A baseline that has nothing to compare with would let every drop through. */
function requireCounterparts({ plan }: Evaluation, baseline: readonly Summary[], context: CommandContext): void {
  const unmatched = plan.pairings.filter((pairing) => !counterpartOf(pairing, baseline));
  const paths = [...new Set(unmatched.map(({ path }) => path))].join(', ');
  if (unmatched.length === plan.pairings.length) {
    throw new TroupeError('bad-report', `The baseline has no run of ${paths}. Make a new one with --report FILE.`);
  }
  if (unmatched.length > 0) printer(context).warning(`Not in the baseline, and so not compared: ${paths}`);
}
