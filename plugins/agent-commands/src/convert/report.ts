import type { CommandContext } from '@troupejs/kit/contracts';
import { oneLine, painter, plainText } from '@troupejs/kit/text';
import type { Change } from '../compare/side.ts';
import type { FieldReport } from './fields.ts';

export interface Report {
  readonly agent: string;
  readonly to?: string;
  /** How its powers compare with the original's. */
  readonly result: 'exact' | 'narrower' | 'wider' | 'refused';
  readonly action: 'written' | 'unchanged' | 'printed' | 'drifted' | 'exists' | 'refused';
  readonly reason?: string;
  readonly fields: readonly FieldReport[];
  readonly changes: readonly Change[];
  readonly files: readonly { readonly path: string; readonly text: string }[];
}

export const FAILURES: readonly Report['action'][] = ['drifted', 'exists', 'refused'];

const ENDINGS = {
  written: 'written',
  unchanged: 'is up to date',
  printed: 'would be written',
  drifted: 'is missing or has drifted. Convert again, with --force',
  exists: 'exists and differs, so nothing was written. To overwrite it, add --force',
};

export function render(reports: readonly Report[], { terminal, runtime, flags }: CommandContext): string {
  const paint = painter(terminal.stdout, runtime.environment.env);
  const blocks = reports.map(({ agent, to = '', result, action, reason = '', fields, files }) => {
    const verdict = paint(result === 'exact' ? 'green' : result === 'narrower' ? 'yellow' : 'red', result);
    if (action === 'refused') return `${oneLine(agent)}: ${verdict}\n  ${oneLine(reason, Infinity)}`;
    const kept = fields.filter(({ outcome }) => outcome === 'kept').map(({ field }) => field);
    const others = fields.filter(({ outcome }) => outcome !== 'kept');
    return [
      `${oneLine(agent)} → ${oneLine(to)}: ${verdict}`,
      `  kept          ${kept.join(', ')}`,
      ...others.map(
        ({ field, outcome, detail }) => `  ${outcome.padEnd(13)} ${oneLine(`${field}: ${detail}`, Infinity)}`,
      ),
      `  ${paint(FAILURES.includes(action) ? 'red' : 'dim', `${oneLine(files[0]?.path ?? '', Infinity)} ${ENDINGS[action]}.`)}`,
      ...(flags.dryRun
        ? files.map(
            ({ path, text }) => `\n${paint('cyan', `── ${oneLine(path, Infinity)}`)}\n${plainText(text).trimEnd()}`,
          )
        : []),
    ].join('\n');
  });
  const count = (wanted: Report['result']): string[] => {
    const { length } = reports.filter(({ result }) => result === wanted);
    return length > 0 ? [`${length} ${wanted}`] : [];
  };
  const totals = (['exact', 'narrower', 'wider', 'refused'] as const).flatMap(count).join(', ');
  return [...blocks, ...(reports.length > 1 ? [`${totals}.`] : [])].join('\n\n');
}
