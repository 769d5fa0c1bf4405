import { TroupeError } from '@troupejs/core';
import { printer, sessionStoreSlot, type CommandContext } from '@troupejs/kit/contracts';
import { painter, type Paint } from '@troupejs/kit/text';
import { asPatch, changesOf } from './changes.ts';
import { recordedEarlier } from './recorded.ts';
import { moveNext, notCovered } from './report.ts';
import { Timeline } from './restore/timeline.ts';
import type { Direction } from './store/journal.ts';

export async function diff(context: CommandContext): Promise<number> {
  const { runtime, terminal } = context;
  const timeline = await timelineOf(context);
  const [print, paint] = [printer(context), painter(terminal.stdout, runtime.environment.env)];
  let isEmpty = true;
  for (const change of changesOf(timeline)) {
    print.styled(coloured(asPatch(change), paint));
    isEmpty = false;
  }
  // Not on stdout, which may be on its way to `git apply`.
  if (isEmpty) terminal.stderr.write('That conversation has no changes on record.\n');
  for (const note of notCovered(timeline.chapters())) print.warning(note);
  return 0;
}

export async function move(direction: Direction, context: CommandContext): Promise<number> {
  const { text, isWhole } = moveNext(direction, await timelineOf(context));
  printer(context).text(text);
  return isWhole ? 0 : 1;
}

async function timelineOf(context: CommandContext): Promise<Timeline> {
  const { runtime, args } = context;
  const [wanted = 'last'] = args;
  const session = await runtime.find(sessionStoreSlot)?.read?.(wanted === 'last' || wanted);
  if (!session) throw new TroupeError('no-sessions', 'This needs the sessions plugin, which is off. Switch it on.');
  for (const warning of session.warnings) printer(context).warning(warning);
  return new Timeline(recordedEarlier(session, session.id), runtime.environment);
}

function coloured(patch: string, paint: Paint): string {
  const styles: Readonly<Record<string, Parameters<Paint>[0]>> = { '+': 'green', '-': 'red', '@': 'cyan', d: 'bold' };
  return patch.replace(/^([-+@d]).*/gm, (line, sign: string) => paint(styles[sign] ?? 'bold', line));
}
