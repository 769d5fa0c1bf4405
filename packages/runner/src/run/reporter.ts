import { TroupeError, type Receipt, type Run, type RunEvent } from '@troupejs/core';
import { maskSecrets, type CommandContext } from '@troupejs/kit/contracts';
import { painter, plainText, receiptTree, safeJson } from '@troupejs/kit/text';
import { activityLine, problemLine } from './progress.ts';

const HOW_TO_APPROVE = 'Approve such calls in advance with --allow, or choose a looser --permission-mode.';

interface Reporter {
  readonly event: (event: RunEvent, run: Run) => void;
  readonly receipt: (receipt: Receipt) => void;
}

/** Writes to stdout what `--output` asks for, and everything else to stderr. */
export function reporter({ runtime, terminal, flags, runOptions }: CommandContext): Reporter {
  const output = flags.output ?? flags.outputFormat ?? 'text';
  if (output !== (flags.outputFormat ?? output)) {
    throw new TroupeError('usage', '--output and --output-format are one flag, and disagree. Give one of them.');
  }
  const paint = painter(terminal.stderr, runtime.environment.env);
  const print = (text: string): boolean => terminal.stdout.write(`${maskSecrets(runtime, text)}\n`);
  const tell = (text: string): boolean => terminal.stderr.write(`${maskSecrets(runtime, text)}\n`);
  return {
    event(event, run) {
      if (output === 'stream-json') print(safeJson(event));
      const line = problemLine(event, run, paint) ?? (output === 'text' ? activityLine(event, run, paint) : undefined);
      if (line !== undefined) tell(line);
    },
    receipt(receipt) {
      // Where several receipts follow each other, a reader takes one a line.
      if (output === 'json') print(safeJson(receipt, flags.inputFormat === 'stream-json' ? undefined : 2));
      if (output === 'text' && receipt.agent !== '') {
        if (receipt.output !== undefined) print(safeJson(receipt.output));
        else if (receipt.text && !runOptions.outputSchema) print(plainText(receipt.text).trimEnd());
        tell(`\n${receiptTree(receipt, paint).join('\n')}`);
      }
      if (receipt.status === 'done') return;
      const advice = receipt.status === 'denied' ? ` ${HOW_TO_APPROVE}` : '';
      tell(paint('red', `${receipt.status}: ${plainText(receipt.reason ?? '')}${advice}`));
    },
  };
}
