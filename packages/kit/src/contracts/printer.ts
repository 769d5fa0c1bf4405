import { painter, plainText, safeJson } from '../text/index.ts';
import type { CommandContext } from './command.ts';
import { maskSecrets } from './secrets.ts';

/** Writes a command's output with known keys masked. Each method ends the line, and gives the exit code of success. */
export interface Printer {
  text(text: string): 0;
  /** For text with colours, whose other parts the caller has made plain. */
  styled(text: string): 0;
  json(value: unknown): 0;
  warning(message: string): void;
}

export function printer({ runtime, terminal }: Pick<CommandContext, 'runtime' | 'terminal'>): Printer {
  const styled = (text: string): 0 => {
    terminal.stdout.write(`${maskSecrets(runtime, text)}\n`);
    return 0;
  };
  return {
    styled,
    text: (text) => styled(plainText(text)),
    json: (value) => styled(safeJson(value, 2)),
    warning(message) {
      const paint = painter(terminal.stderr, runtime.environment.env);
      terminal.stderr.write(`${paint('yellow', `warning: ${plainText(maskSecrets(runtime, message))}`)}\n`);
    },
  };
}
