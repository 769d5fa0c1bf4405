import type { Runtime } from '@troupejs/core';
import { printer, runtimeFactorySlot, type CommandContext } from '@troupejs/kit/contracts';
import { withScratch } from '@troupejs/kit/files';
import { checkOut } from '@troupejs/kit/git';
import { inlineCode, oneLine, painter, revealed } from '@troupejs/kit/text';
import { differencesBetween, type Difference } from './differences.ts';
import { changedTexts, describeText } from './texts.ts';

const MOST_NAMED = 4;

export async function diff(context: CommandContext): Promise<number> {
  const { runtime, terminal, args, flags } = context;
  const [revision = ''] = args;
  const { changes, texts } = await withScratch(async (scratch) => {
    await checkOut(revision, scratch.project, runtime);
    // With an empty home and no variables the answer is the same for everyone, and no file can expand a secret into it.
    const preview = (projectRoot: string): Promise<Runtime> =>
      runtime.get(runtimeFactorySlot)({ projectRoot, env: { HOME: scratch.home }, trust: 'preview' });
    const sides = [await preview(scratch.project), await preview(runtime.environment.projectRoot)] as const;
    try {
      return { changes: await differencesBetween(...sides), texts: await changedTexts(...sides) };
    } finally {
      await Promise.all(sides.map((side) => side.close()));
    }
  });

  const widened = changes.some(({ direction }) => direction === 'wider');
  const verdict = `${widened ? 'Powers have widened' : 'Nothing has widened'} since ${oneLine(revision)}.`;
  const [wider, narrower] = [sentences(changes, 'wider'), sentences(changes, 'narrower')];
  const changed = texts.map((text) => revealed(describeText(text)).replaceAll('\n', '\\n'));
  const print = printer(context);
  if (flags.json || flags.output === 'json') print.json({ revision, widened, changes, texts });
  else if (flags.output === 'markdown') {
    const section = (title: string, lines: string[]): string[] =>
      lines.length > 0 ? [`**${title}**`, lines.map((line) => `- ${inlineCode(line)}`).join('\n')] : [];
    print.text(
      [
        `### ${widened ? 'Agent powers have widened' : 'No agent power has widened'}`,
        ...section('Wider', wider),
        ...section('Narrower', narrower),
        ...section('To read', changed),
      ].join('\n\n'),
    );
  } else {
    const paint = painter(terminal.stdout, runtime.environment.env);
    print.styled(
      [
        ...wider.map((line) => paint('red', `+ ${line}`)),
        ...narrower.map((line) => paint('green', `- ${line}`)),
        ...changed.map((line) => paint('yellow', `~ ${line}`)),
        verdict,
      ].join('\n'),
    );
  }
  return widened ? 1 : 0;
}

/** A change to shared settings reaches many agents, and is said once. */
function sentences(changes: readonly Difference[], wanted: Difference['direction']): string[] {
  const subjects = new Map<string, Difference[]>();
  for (const change of changes.filter(({ direction }) => direction === wanted)) {
    subjects.set(change.text, [...(subjects.get(change.text) ?? []), change]);
  }
  return [...subjects].map(([text, group]) => {
    const labels = group.map(({ agent, name }) => agent ?? name);
    const more = labels.length > MOST_NAMED ? ` and ${labels.length - MOST_NAMED} more` : '';
    const subject = labels.length > 1 ? `Each of ${labels.slice(0, MOST_NAMED).join(', ')}${more}` : labels.join('');
    return revealed(`${subject} ${text}`).replaceAll('\n', '\\n');
  });
}
