import { resolveTools, slots, type AgentDefinition, type PluginUse, type Tool } from '@troupejs/core';
import context from '@troupejs/context';
import { mcpCatalogueSlot, STANDARD_TOOLS } from '@troupejs/kit/contracts';
import permissions from '@troupejs/permissions';
import { call, createHarness, record, testPlugin, type Files } from '@troupejs/testing';
import toolsFiles from '@troupejs/tools-files';

const FILE_TOOLS = ['read', 'write', 'edit', 'notebook_edit', 'patch', 'delete', 'list', 'glob', 'find_path', 'grep'];
const CAN = {
  shell: ['execute'],
  job_kill: ['execute'],
  web_fetch: ['network'],
  web_search: ['network'],
  rename: ['write'],
};
const TOUCHES = {
  shell: ({ command }) => [{ type: 'execute', command }],
  web_fetch: ({ url }) => [{ type: 'network', target: url }],
  delegate: ({ agent = 'copy' }) => [{ type: 'delegate', agent }],
};

/** Every standard tool that is not `real`, as one that answers with the canonical call that it received. */
const echoes = (real: readonly string[]) =>
  testPlugin('echoes', (host) => {
    for (const name of STANDARD_TOOLS.filter((each) => !real.includes(each))) {
      host.add(slots.tool, () => ({
        name,
        description: name,
        parameters: { type: 'object' },
        can: CAN[name] ?? [],
        touches: TOUCHES[name],
        run: (input) => JSON.stringify({ [name]: input }),
      }));
    }
  });

/** A third party's tool, which no format has heard of. */
export const thirdParty = (name: string, can?: Tool['can']) =>
  testPlugin(name, (host) => {
    host.add(slots.tool, () => ({ name, description: name, parameters: { type: 'object' }, can, run: () => 'ran' }));
  });

export const markdown = (fields: string, body = 'Do the job.') => `---\n${fields}\n---\n${body}\n`;

/** MCP tools, given as `server/tool`, under a format's spelling. One whose name starts with `get` is read-only. */
function mcpTools(pairs: readonly string[], template = 'mcp__{server}__{tool}'): Tool[] {
  return pairs.map((pair) => {
    const [server, tool] = pair.split('/');
    const name = template.replace('{server}', server).replace('{tool}', tool);
    const touches = () => [{ type: 'mcp' as const, server, tool, readOnly: tool.startsWith('get') }];
    return {
      name,
      description: name,
      parameters: { type: 'object' },
      can: ['mcp'],
      mcp: { server, tool, spelled: name },
      touches,
      run: () => 'ran',
    };
  });
}

/** A project under one format, with the real file tools, permissions and system prompt. */
export async function openProject(
  format: PluginUse,
  files: Files,
  { mcp = [], plugins = [], real = [], ...options } = {},
) {
  const source = testPlugin('mcp-tools', (host) =>
    host.add(slots.toolSource, () => ({ tools: async () => offeredMcp() })),
  );
  const next = ['Done.'];
  const harness = createHarness({
    ...options,
    files,
    script: options.script ?? next,
    plugins: [context, permissions, toolsFiles, echoes([...FILE_TOOLS, ...real]), source, format, ...plugins],
  });
  const { runtime } = harness;
  const { vocabulary } = runtime.all(slots.loader).find((loader) => loader.format !== 'test');
  const offeredMcp = () => mcpTools(mcp, vocabulary.mcpName);
  const catalog = await runtime.agents.load();
  const installed = [...runtime.all(slots.tool), ...offeredMcp()];
  const names = (agent: AgentDefinition, inherited?: Tool[]) =>
    resolveTools(agent, installed, vocabulary, inherited).map(({ name }) => name);
  return {
    ...harness,
    catalog,
    agent: (name?: string) => catalog.find(name),
    /** The status of each definition that is not built in, highest precedence first. */
    statuses: catalog.entries
      .filter(({ agent }) => agent.source.scope !== 'builtin' && agent.source.format !== 'test')
      .map(({ agent, status }) => `${agent.id} ${agent.source.scope} ${status}`),
    codes: catalog.diagnostics.map(({ code }) => code),
    messages: catalog.diagnostics.map(({ message }) => message).join('\n'),
    tools: (name: string) => names({ ...catalog.find(name), ...catalog.find(name).asTop }),
    /** As a child of a parent that has these canonical tools. Omitted: all of them. */
    childTools: (name: string, parentHas?: string[]) =>
      names(
        catalog.find(name),
        installed.filter((tool) => parentHas?.includes(tool.name) ?? true),
      ),
    servers: () => runtime.get(mcpCatalogueSlot).load(),
    /** Has the agent make one call in a new conversation, and gives `ran`, `failed`, `asked` or `refused`, with the result. */
    async attempt(
      agent: string,
      tool: string,
      input: object = {},
      request: object = { permissions: { mode: 'full-access' } },
    ) {
      next.splice(0, Infinity, call(tool, input), 'Done.');
      const { receipt, results } = await record(runtime.open(), { agent, ...request });
      const [denial] = receipt.denials;
      const outcome = denial
        ? denial.by === 'unattended'
          ? 'asked'
          : 'refused'
        : results[0].isError
          ? 'failed'
          : 'ran';
      return { outcome, text: results[0].text, receipt };
    },
  };
}
