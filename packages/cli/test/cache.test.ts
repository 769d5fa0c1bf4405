import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { cleanEnvironment } from '#test/cli';
import claude from '@troupejs/format-claude';
import { chosenModeSlot, openConversation } from '@troupejs/kit/contracts';
import { userMessage } from '@troupejs/kit/text';
import mcp from '@troupejs/mcp';
import anthropic from '@troupejs/provider-anthropic';
import compatible from '@troupejs/provider-compatible';
import openai from '@troupejs/provider-openai';
import { createTroupe } from '@troupejs/runner';
import {
  chatWire,
  createWorkspace,
  messagesWire,
  MOCK_KEY,
  record,
  responsesWire,
  startModelServer,
} from '@troupejs/testing';

const SERVER = fileURLToPath(new URL('../../../plugins/mcp/test/fixtures/server.mjs', import.meta.url));
const calling = (name, input) => ({ reasoning: 'Next.', calls: [{ name, input }] });

const TURNS = [
  calling('read', { path: 'lib/a.ts' }),
  calling('search_mcp_tools', { query: 'tool7' }),
  calling('call_mcp_tool', { name: 'mcp__big__tool7', arguments: {} }),
  calling('write', { path: 'lib/b.ts', content: 'b' }),
  calling('list', {}),
  { text: 'First.' },
  calling('read', { path: 'lib/b.ts' }),
  { text: 'Second.' },
  calling('read', { path: 'lib/a.ts' }),
  { text: 'Third.' },
];

/** What a service caches, in its order. The marks say where to cache, and are no part of it. */
function promptOf({ body }) {
  const { model, tools, system, instructions, thinking, messages, input } = body;
  const blocks = (messages ?? input).flatMap(({ content, ...rest }) =>
    Array.isArray(content) ? content.map((block) => [rest, block]) : [[rest, content]],
  );
  return [model, tools, system ?? instructions, thinking, ...blocks]
    .map((part) => JSON.stringify(part, (key, value) => (key === 'cache_control' ? undefined : value)))
    .join('\n');
}

test.each([
  ['anthropic', 'claude-sonnet-5-5', messagesWire],
  ['openai', 'gpt-5.5', responsesWire],
  ['local', 'any', chatWire],
])(
  'on %s each request starts with the one before, through rules, tool search, a new mode, steering and a resume',
  async (provider, id, wire) => {
    const server = await startModelServer(wire(), TURNS);
    const tools = Array.from({ length: 41 }, (_, index) => `tool${index}`);
    const workspace = createWorkspace({
      'lib/a.ts': 'a',
      'lib/CLAUDE.md': 'NESTED',
      '.claude/rules/tabs.md': '---\npaths: ["lib/**"]\n---\nRULE',
      '~/.config/troupe/config.json': {
        model: `${provider}/${id}`,
        providers: { [provider]: { baseUrl: server.url, apiKeyEnv: 'MOCK_KEY' } },
        mcpServers: { big: { command: process.execPath, args: [SERVER, JSON.stringify({ tools })] } },
      },
    });
    const plugins = [[claude, { managedFolder: workspace.path('../managed') }], mcp, anthropic, openai, compatible];
    const start = () =>
      createTroupe({ plugins, cwd: workspace.cwd, env: { ...cleanEnvironment(workspace), MOCK_KEY } });

    let mode = 'full-access';
    const first = await start();
    const conversation = first.open({ provide: [(host) => host.add(chosenModeSlot, () => () => mode)] });
    await record(conversation, {
      onEvent(event, run) {
        if (event.type === 'tool-start' && event.tool === 'write') run.post(userMessage('STEERING'));
        if (event.type === 'tool-start' && event.tool === 'list') mode = 'read-only';
      },
    });
    await record(conversation);
    await first.close();

    const second = await start();
    const resumed = await openConversation(second, { resume: true });
    const { receipt } = await record(resumed.conversation, resumed.options);
    await second.close();

    const prompts = server.requests.map(promptOf);
    expect([receipt.text, server.refusals, prompts.length]).toEqual(['Third.', [], TURNS.length]);
    for (const arrival of ['NESTED', 'RULE', 'tool7 ran', 'STEERING', 'mode is now read-only']) {
      expect([arrival, prompts[0].includes(arrival), prompts.at(-1).includes(arrival)]).toEqual([arrival, false, true]);
    }
    expect(prompts.slice(1).map((prompt, index) => prompt.slice(0, prompts[index].length))).toEqual(
      prompts.slice(0, -1),
    );
  },
);
