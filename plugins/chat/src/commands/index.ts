import type { ChatCommand } from '@troupejs/kit/contracts';
import type { ActionName } from './actions.ts';

type Entry = Omit<ChatCommand, 'run'> & { readonly action: ActionName };

const ENTRIES: readonly Entry[] = [
  { name: 'agent', summary: 'Switch to the agent NAME, or pick one', action: 'chooseAgent' },
  { name: 'agents', summary: 'List, create and update agents', action: 'pickAgent' },
  { name: 'subagents', summary: "Open a subagent's transcript, or stop it", key: 'ctrl+t', action: 'showSubagents' },
  { name: 'model', summary: 'Switch to the model NAME, or pick one', action: 'setModel' },
  { name: 'permissions', summary: 'Show the rules, and set the permission mode', action: 'setMode' },
  { name: 'trust', summary: 'Approve what this project wants to run', action: 'trust' },
  { name: 'launch', summary: 'Start the profile or agent NAME beside this conversation', action: 'launch' },
  { name: 'close', summary: 'Close this conversation', action: 'close' },
  { name: 'resume', summary: 'Go on with a saved conversation', action: 'resume' },
  { name: 'compact', summary: 'Summarise the conversation, keeping what you name', action: 'compact' },
  { name: 'clear', summary: 'Start a new conversation with the same choices', action: 'clear' },
  { name: 'cost', summary: 'Show tokens and cost, by model', action: 'showCost' },
  { name: 'mcp', summary: 'Show the MCP servers and their tools', action: 'showServers' },
  { name: 'help', summary: 'Show the commands and keys', action: 'showHelp' },
  { name: 'exit', aliases: ['quit'], summary: 'Leave', action: 'exit' },
];

/** The chat's own commands. Their code loads with the first one that runs. */
export const ownCommands: readonly ChatCommand[] = ENTRIES.map(({ action, ...command }) => ({
  ...command,
  run: async (context) => (await import('./actions.ts')).perform(action, context),
}));
