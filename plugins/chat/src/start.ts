import { projectOpenerSlot, type CommandContext } from '@troupejs/kit/contracts';
import { ChatView } from './chat-view.ts';
import { Chat } from './chat.ts';
import { Dialogs } from './prompts/dialogs.ts';
import type { ChatSettings } from './settings.ts';
import { Screen } from './terminal/screen.ts';
import { createTheme } from './terminal/theme.ts';
import { chooseFirstModel, lacksModel } from './welcome/first-model.ts';
import { askForTrust } from './welcome/trust.ts';

/** Takes the terminal, settles trust and the model, and runs the chat until the user leaves. */
export async function start(context: CommandContext, settings: ChatSettings): Promise<number> {
  const { runtime: first, runOptions, args, signal, terminal } = context;
  let runtime = first;
  let flags = runOptions;
  const reload = async (): Promise<void> => {
    const earlier = runtime;
    runtime = await earlier.get(projectOpenerSlot)(earlier.environment.cwd, context.flags);
    if (earlier !== first) await earlier.close();
  };
  const screen = new Screen();
  const dialogs = new Dialogs(screen, createTheme(runtime), signal);
  let farewell = '';
  screen.open(dialogs.prompts);
  try {
    // What has just been approved may be code, which can ask for more.
    let answer;
    while ((answer = await askForTrust(runtime, dialogs, { isStart: true })) === 'approved') await reload();
    if (answer === 'cancelled') return 130;
    if (lacksModel(runtime, runOptions)) {
      const chosen = await chooseFirstModel(runtime, dialogs);
      if (!chosen) return 130;
      if (chosen.isSaved) await reload();
      else flags = { ...flags, model: chosen.model };
    }
    const chat = new Chat(runtime, screen, flags, settings);
    farewell = await chat.run(new ChatView(chat), args.join(' '), signal);
    return signal.aborted ? 130 : 0;
  } finally {
    await screen.close();
    if (farewell) terminal.stdout.write(`\n${farewell}\n`);
    if (runtime !== first) await runtime.close();
  }
}
