import { agentWriterSlot, type ChatCommand } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { chooseTarget } from './choices.ts';
import { createAgent } from './flow.ts';

export const createInChat: ChatCommand['run'] = async ({ runtime, dialog, argument, options, chat }) => {
  const usual = chooseTarget({}, await runtime.agents.load(), runtime).writer;
  const writers = [usual, ...runtime.all(agentWriterSlot).filter((writer) => writer !== usual)];
  const formats = writers.map((writer) => ({
    value: writer.format,
    hint: displayPath(writer.folders(runtime.environment).project, runtime.environment),
  }));
  const format = formats.length > 1 ? await dialog.choose('Format', formats) : usual.format;
  if (format === undefined) return;

  const answers = { format, description: argument.trim() || undefined, model: options.model, isReviewed: true };
  const created = await createAgent(answers, dialog, runtime);
  if (!created) return;
  dialog.say(`Agent created: ${displayPath(created.path, runtime.environment)}`);
  const { name, mode } = (await runtime.agents.load()).find(created.id);
  if (chat && mode !== 'subagent' && (await dialog.confirm(`Switch to ${name} now?`)))
    await chat.switchAgent(created.id);
};
