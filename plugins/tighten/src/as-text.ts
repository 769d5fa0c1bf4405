import { oneLine, plainText, plural, type Paint } from '@troupejs/kit/text';
import type { Report } from './report.ts';

const WIDEST = 2000;

/** What it rests on, the diff, and what follows. `git apply` skips the words around the diff. */
export function asText(report: Report, paint: Paint): string {
  const { agent, runs, sessions, used, refused, forSubagents, left, limit = '', diff } = report;
  const calls = Object.entries(used).map(([name, count]) => `${name} (${count})`);
  const listing = (lead: string, names: readonly string[], end = ''): string[] =>
    names.length > 0 ? [`${lead} ${names.join(', ')}. ${end}`] : [];
  const evidence = [
    `${agent}: ${plural(runs, 'run')} in ${plural(sessions, 'session')}.`,
    `It used ${calls.join(', ') || 'no tool'}.`,
    ...listing('It tried, and was always refused,', refused),
    ...listing('For its subagents it keeps', forSubagents),
    ...listing('It did not use, and still keeps,', left, limit),
  ];
  const paragraphs = [evidence.map((line) => oneLine(line, WIDEST)), diffLines(diff, paint), endingOf(report, paint)];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}

function diffLines(diff: string, paint: Paint): string[] {
  return diff
    .split('\n')
    .slice(0, -1)
    .map((line) => {
      // Without its carriage returns, the diff would not apply.
      const text = plainText(line) + (line.endsWith('\r') ? '\r' : '');
      return /^[+-]/.test(line) ? paint(line.startsWith('+') ? 'green' : 'red', text) : text;
    });
}

function endingOf({ agent, changes, diff, refusal, written, path }: Report, paint: Paint): string[] {
  const wider = changes.filter(({ direction }) => direction === 'wider');
  const own = changes.filter((change) => change.agent === agent && !wider.includes(change));
  const step = written ? `${path} has been changed.` : 'Add --write to apply it.';
  const verdict = diff ? `${wider.length > 0 ? '' : 'Nothing widens. '}${step}` : 'There is nothing to take away.';
  return [
    ...own.map(({ text }) => oneLine(`It ${text}.`, WIDEST)),
    ...wider.map((change) => paint('red', oneLine(`Wider: ${change.agent ?? change.name} ${change.text}.`, WIDEST))),
    oneLine(refusal ?? verdict, WIDEST),
  ];
}
