import type { Command } from '@troupejs/kit/contracts';

export const completionCommand: Command = {
  name: 'completion',
  summary: 'Print the script that completes commands, flags and agents in bash, zsh or fish',
  arguments: '<shell>',
  run: async (context) => (await import('./complete.ts')).complete(context),
};
