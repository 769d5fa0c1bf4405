import type { Readable, Writable } from 'node:stream';
import { printer, type CommandContext, type Dialog } from '@troupejs/kit/contracts';
import { oneLine } from '@troupejs/kit/text';

type Prompts = typeof import('@clack/prompts');

/** Asks on the terminal, on stderr so that stdout holds only the result. With `isSilent` it shows no progress either. */
export function terminalDialog(context: CommandContext, isSilent: boolean): Omit<Dialog, 'confirm'> {
  const { terminal, signal } = context;
  const common = { input: terminal.stdin as Readable, output: terminal.stderr as Writable, signal };
  const ask = async <T>(question: (prompts: Prompts) => Promise<T>): Promise<Exclude<T, symbol> | undefined> => {
    const prompts = await import('@clack/prompts');
    const answer = await question(prompts);
    return prompts.isCancel(answer) ? undefined : (answer as Exclude<T, symbol>);
  };
  return {
    async choose(message, choices) {
      const value = await ask((prompts) => prompts.select<string>({ ...common, message, options: [...choices] }));
      return choices.find((choice) => choice.value === value)?.value;
    },
    chooseMany: (message, choices, chosen) =>
      ask((prompts) =>
        prompts.multiselect<string>({
          ...common,
          message,
          options: [...choices],
          initialValues: [...chosen],
          required: false,
        }),
      ),
    text: (message) => ask((prompts) => prompts.text({ ...common, message })),
    async waitFor(label, work) {
      if (!isSilent) terminal.stderr.write(`${oneLine(label)}…\n`);
      return work(signal);
    },
    say: (text) => printer(context).warning(text),
  };
}
