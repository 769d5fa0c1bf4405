import { commandsIn, splitArguments, toParts } from '@troupejs/kit/commands';
import type { CommandFile, CommandFolder, Marks, Placeholders } from '@troupejs/kit/commands';
import type { Invocation, PromptCommand, SetUp } from '@troupejs/kit/contracts';
import { placeIn, revokeOthers, ServerNames, ToolNames, types } from '@troupejs/kit/formats';
import type { Field, FormatReader, FrontmatterKeys } from '@troupejs/kit/formats';
import { chooseModel } from './model.ts';
import { toolFolders } from './setup.ts';
import { TOOLS } from './tool-table.ts';
import { readAccess } from './tools.ts';

const KEYS: FrontmatterKeys = {
  restricting: ['tools', 'agent', 'mode'],
  other: ['name', 'description', 'argument-hint', 'model'],
};
const MARKS: Marks = /#file:(?<file>[^\s`"')\],;]*[^\s`"')\],;.:!?])/g;
const INPUT = /\$\{input(?::([\w-]*)[^}]*)?\}/g;
/** Copilot's own agents. Those that only read stand for a limit here, and the others for the agent at hand. */
const BUILT_IN = new Map(Object.entries({ agent: false, edit: false, ask: true, plan: true }));

const FOLDER: CommandFolder = {
  format: 'copilot',
  extension: '.prompt.md',
  nameOf: (path) => path.at(-1) ?? '',
  read: (reader, place) => reader.markdown(place, KEYS),
  listing: ({ fields }) => ({ otherName: types.label.read(fields.get('name').value) }),
  prepare,
};

export async function readCommands(reader: FormatReader): Promise<PromptCommand[]> {
  return (
    await Promise.all(toolFolders(reader).map((folder) => commandsIn(reader, placeIn(folder, 'prompts'), FOLDER)))
  ).flat();
}

async function prepare({ fields, body, name, reader }: CommandFile, argument: string): Promise<Invocation> {
  const agentField = fields.get('agent', 'mode');
  const agent = agentField.strict(types.label) ?? 'agent';
  const onlyReads = BUILT_IN.get(agent.toLowerCase());
  const template = body.replaceAll('${workspaceFolder}', () => reader.environment.projectRoot);
  const { withheld = [], permissions } = await limitsOf(fields.get('tools'), reader);
  const closed = (['write', 'execute'] as const).map((can) => ({ grant: false, can, origin: agentField.origin }));
  return {
    parts: toParts(template, inputs(template, argument), MARKS),
    agent: onlyReads === undefined ? `copilot:${agent}` : undefined,
    model: chooseModel(fields.get('model'), reader.services),
    setUp: { format: `/${name}`, withheld: [...withheld, ...(onlyReads ? closed : [])], permissions },
  };
}

/** A prompt's `tools` can narrow the agent that it runs on, and never widen it. */
async function limitsOf(field: Field, reader: FormatReader): Promise<Pick<SetUp, 'withheld' | 'permissions'>> {
  if (!field.exists) return {};
  const { services } = reader;
  const { tools, mcp, layer } = await readAccess(field, [], new ToolNames(TOOLS, services), new ServerNames(services));
  const rule = { effect: 'mcp', text: 'tools', origin: field.origin } as const;
  const lifted = mcp.rules.map(({ server = '', name }) => {
    const pattern = `${server}/${name?.slice(`mcp_${server}_`.length) ?? '*'}`;
    return { ...rule, decision: 'defer', subject: { type: 'wildcard', pattern } } as const;
  });
  return {
    withheld: revokeOthers(tools, services, field.origin),
    permissions: [layer, mcp.base === 'all' ? [] : [{ ...rule, decision: 'deny' } as const, ...lifted]],
  };
}

/** `${input:NAME}` takes the argument `NAME=value`. With one input in the file, that takes the whole argument. */
function inputs(template: string, argument: string): Placeholders {
  const names = new Set([...template.matchAll(INPUT)].map(([, name = '']) => name));
  const pairs = [...argument.matchAll(/(?<!\S)([\w-]+)=("[^"]*"|'[^']*'|\S*)/g)].filter(([, name = '']) =>
    names.has(name),
  );
  const given = new Map(pairs.map(([, name, value = '']) => [name, splitArguments(value)[0] ?? '']));
  const rest = pairs.reduce((text, [pair]) => text.replace(pair, ''), argument).trim();
  const takesRest = names.size === 1 && given.size === 0;
  return {
    pattern: INPUT,
    valueOf: ([, name = '']) => given.get(name) ?? ((takesRest && rest) || undefined),
    otherwise: argument,
    leftOver: takesRest ? '' : rest,
  };
}
