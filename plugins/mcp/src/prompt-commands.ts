import { TroupeError, type Run, type Services } from '@troupejs/core';
import type { Invocation, PromptCommand, PromptCommandSource } from '@troupejs/kit/contracts';
import { configuredServers } from '@troupejs/kit/powers';
import { oneLine } from '@troupejs/kit/text';
import type { Pool } from './pool.ts';
import type { RemotePrompt } from './session/index.ts';
import type { ServerTools } from './tool-source.ts';

const commandName = (server: string, prompt = ''): string =>
  `mcp__${server}__${prompt}`.toLowerCase().replace(/\s+/g, '-');
/** Claude Code writes `_` for each character that a tool's name cannot have, and people type what they know. */
const loosely = (name: string): string => name.replace(/[^\p{L}\p{N}]/gu, '_');

/** Prompts as `/mcp__SERVER__PROMPT`. Only a running server's are listed, and using one starts its server. */
export function promptCommands(services: Services, pool: Pool, tools: ServerTools): PromptCommandSource {
  const commandFor = (server: string, name: string, prompt?: RemotePrompt): PromptCommand => {
    const prepare = (argument: string, run?: Run): Promise<Invocation> => invoke(server, name, argument, tools, run);
    return {
      name,
      description: oneLine(prompt?.description ?? `A prompt of the MCP server "${server}"`, 200),
      hint: prompt && hintOf(prompt),
      prepare,
      text: async () => (await prepare('')).parts.filter((part) => typeof part === 'string').join(''),
    };
  };
  return {
    async load() {
      const { servers } = await configuredServers(services);
      const commands = pool.open.flatMap(({ server, prompts }) =>
        prompts.map((prompt) => commandFor(server.name, commandName(server.name, prompt.name), prompt)),
      );
      const findUnlisted = (name: string): PromptCommand | undefined => {
        const server = servers.find((each) => loosely(name).startsWith(loosely(commandName(each.name))));
        return server && commandFor(server.name, name);
      };
      return { commands, findUnlisted, diagnostics: [] };
    },
  };
}

async function invoke(
  server: string,
  name: string,
  argument: string,
  tools: ServerTools,
  run?: Run,
): Promise<Invocation> {
  const fail = (why: string): TroupeError => new TroupeError('bad-command', `/${name} cannot be used. ${why}`);
  const connection = run && (await tools.connect(run)).find((each) => each.server.name === server);
  if (!connection) throw fail(`The MCP server "${server}" is off, or not this agent's. See "troupe mcp list".`);
  if (connection.problem) throw fail(connection.problem);
  const names = connection.prompts.map((each) => commandName(server, each.name));
  const prompt =
    connection.prompts[names.indexOf(name)] ?? connection.prompts[names.map(loosely).indexOf(loosely(name))];
  if (!prompt)
    throw fail(`That server's prompts: ${oneLine(names.map((each) => `/${each}`).join(', '), 500) || 'none'}.`);
  const values = valuesFor(prompt, argument);
  const absent = prompt.arguments?.find((each) => each.required && !values[each.name]);
  if (absent) throw fail(`It needs "${absent.name}": /${name} ${hintOf(prompt)}`);
  const text = await connection.prompt(prompt.name, values, run.signal);
  return { parts: [prompt.arguments?.length || !argument ? text : `${text}\n\n${argument}`] };
}

function hintOf(prompt: RemotePrompt): string {
  return oneLine(
    (prompt.arguments ?? []).map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' '),
    200,
  );
}

/** One word or quoted phrase for each, and the rest of the line for the last. */
function valuesFor(prompt: RemotePrompt, argument: string): Record<string, string> {
  const words = [...argument.matchAll(/"([^"]*)"|\S+/g)];
  const entries = (prompt.arguments ?? []).flatMap(({ name }, index, all) => {
    const word = words[index];
    const takesRest = index === all.length - 1 && words.length > all.length;
    return word ? [[name, takesRest ? argument.slice(word.index) : (word[1] ?? word[0])]] : [];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}
