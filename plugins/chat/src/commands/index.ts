import type { ChatCommand } from '@troupejs/kit/contracts';
import type { ActionName } from './actions.ts';

type Entry = Omit<ChatCommand, 'run'> & { readonly action: ActionName };

const complete: Entry['complete'] = async (runtime) => (await import('./agent-items.ts')).agentNames(runtime);

const ENTRIES: readonly Entry[] = [
  { name: 'agent', summary: 'Switch to the agent NAME, or pick one', action: 'chooseAgent', complete },
  { name: 'agents', summary: 'List, create and update agents', action: 'pickAgent' },
  { name: 'next', summary: 'Go to the next mode or agent', key: 'shift+tab', action: 'stepAgent' },
  { name: 'plan', summary: 'Have TASK planned, and carried out once you approve', action: 'plan' },
  { name: 'subagents', summary: 'Read, steer or stop a subagent', key: 'ctrl+t', action: 'showSubagents' },
  { name: 'jobs', summary: 'Read or stop what runs in the background', action: 'showJobs' },
  { name: 'model', summary: 'Switch to the model NAME, or pick one', action: 'setModel' },
  { name: 'effort', summary: 'Set how hard the model reasons', action: 'setEffort' },
  { name: 'login', summary: "Store a provider's key", action: 'login' },
  { name: 'permissions', summary: 'Set the mode, and show, add or remove rules', key: 'ctrl+p', action: 'permissions' },
  { name: 'trust', summary: 'Approve what this project wants to run', action: 'trust' },
  { name: 'init', summary: 'Have the agent write AGENTS.md for this project', action: 'init' },
  { name: 'launch', summary: 'Start the profile or agent NAME beside this conversation', action: 'launch', complete },
  { name: 'close', summary: 'Close this conversation', action: 'close' },
  { name: 'resume', summary: 'Go on with a saved conversation', action: 'resume' },
  { name: 'compact', summary: 'Summarise the conversation, keeping what you name', action: 'compact' },
  { name: 'clear', summary: 'Start a new conversation with the same choices', action: 'clear' },
  { name: 'context', summary: "Show what fills the model's window", action: 'showContext' },
  { name: 'cost', summary: 'Show tokens and cost, by model', action: 'showCost' },
  { name: 'mcp', summary: 'Show the MCP servers and their tools', action: 'showServers' },
  { name: 'transcript', summary: 'Read and search the whole conversation', key: 'ctrl+o', action: 'showTranscript' },
  { name: 'history', summary: 'Search what you have sent', key: 'ctrl+r', action: 'searchHistory' },
  { name: 'editor', summary: 'Write the draft in $EDITOR', key: 'ctrl+g', action: 'editDraft' },
  { name: 'help', summary: 'Show the commands and keys', action: 'showHelp' },
  { name: 'exit', aliases: ['quit'], summary: 'Leave', action: 'exit' },
];

/** The chat's own commands. Their code loads with the first one that runs. */
export const ownCommands: readonly ChatCommand[] = ENTRIES.map(({ action, ...command }) => ({
  ...command,
  run: async (context) => (await import('./actions.ts')).perform(action, context),
}));
