import { capabilitiesOf, TroupeError, type AgentDefinition, type Runtime } from '@troupejs/core';
import type { AgentWriter, Dialog } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { powersOf } from '@troupejs/kit/powers';
import { applyChanges, planFiles } from '../write/changes.ts';
import { rehearse } from '../write/rehearsal.ts';
import { chooseTarget, readingTools, readToolList, toolChoices } from './choices.ts';
import { generateAgent } from './generate.ts';
import { review, type Generated } from './review.ts';

/** Whatever is given here is not asked. */
export interface Answers {
  readonly path?: string;
  readonly format?: string;
  readonly description?: string;
  readonly tools?: string;
  readonly mode?: AgentDefinition['mode'];
  readonly model?: string;
  /** The user sees the generated text first, and only the tools that read start ticked. */
  readonly isReviewed?: boolean;
}

export interface Created {
  readonly id: string;
  readonly format: string;
  readonly path: string;
  readonly tools: readonly string[];
}

const MOST_TAKEN_NAMES = 200;
const MODES = [
  { value: 'all', label: 'All', hint: 'at the top, and as a subagent' },
  { value: 'primary', label: 'Primary', hint: 'only at the top' },
  { value: 'subagent', label: 'Subagent', hint: 'only when another agent calls it' },
] as const;

/** Location, description, generation, tools, mode. `undefined` when the user backs out. */
export async function createAgent(
  given: Answers,
  dialog: Omit<Dialog, 'confirm'>,
  runtime: Runtime,
): Promise<Created | undefined> {
  const { environment } = runtime;
  const catalog = await runtime.agents.load();
  const { writer, folder: givenFolder } = chooseTarget(given, catalog, runtime);
  const givenTools = given.tools === undefined ? undefined : readToolList(given.tools, writer, runtime);
  const { project, user } = writer.folders(environment);

  const folder =
    givenFolder ??
    (await dialog.choose('Location', [
      { value: project, label: 'This project', hint: displayPath(project, environment) },
      { value: user, label: 'Global', hint: displayPath(user, environment) },
    ]));
  const wish = folder && (given.description ?? (await dialog.text('What should the agent do?')));
  if (folder === undefined || wish === undefined) return undefined;
  if (!wish.trim()) throw new TroupeError('usage', 'The description is empty. Say what the agent should do.');

  const existing = catalog.entries
    .filter(({ agent }) => agent.source.format === writer.format)
    .map(({ agent }) => agent);
  const taken = existing.slice(0, MOST_TAKEN_NAMES).map(({ name }) => name);
  const generate = (more = ''): Promise<Generated> =>
    dialog.waitFor('Writing the agent', (signal) =>
      generateAgent(runtime, `${wish}\n\n${more}`.trim(), taken, { model: given.model, signal }),
    );
  const generated = given.isReviewed ? await review(await generate(), dialog, generate) : await generate();
  if (!generated) return undefined;

  const choices = toolChoices(writer, runtime);
  if (writer.always) dialog.say(`${writer.format} has no list of tools. Every agent has ${writer.always.join(', ')}.`);
  const tools =
    givenTools ??
    (await dialog.chooseMany(
      `Tools of ${generated.name}`,
      choices.map((value) => ({ value })),
      given.isReviewed ? readingTools(writer, runtime) : choices,
    ));
  const mode = tools && (given.mode ?? (await dialog.choose('Mode', MODES)));
  if (!tools || !mode) return undefined;

  const written = await rehearse(runtime, writer, (rehearsal) =>
    rehearsal.write({ ...generated, tools, mode, servers: [] }),
  );
  const { agent } = written;
  requireExactly(tools, agent, writer, runtime);
  const { own, registration } = await planFiles(written, writer, folder, environment);
  const scope = folder === user ? 'user' : folder === project ? 'project' : undefined;
  const clash =
    own.find(({ before }) => before !== undefined)?.path ??
    existing.find(({ id, source }) => id === agent.id && source.scope === scope)?.source.path;
  if (clash)
    throw new TroupeError(
      'agent-exists',
      `Agent file already exists: ${clash}\nRename or delete it, or describe another agent.`,
    );
  await applyChanges([...own, registration], environment);

  const realMode = agent.delegation?.callable === false ? 'primary' : agent.mode;
  if (realMode !== mode) dialog.say(`${writer.format} has no "${mode}" mode, so the agent's mode is "${realMode}".`);
  return { id: agent.id, format: writer.format, path: own[0]?.path ?? folder, tools };
}

/** A format may add a tool that touches nothing, or a helper of a chosen one, such as watching a command. */
function requireExactly(
  chosen: readonly string[],
  agent: AgentDefinition,
  { format, always = [] }: AgentWriter,
  runtime: Runtime,
): void {
  const { offered, can } = powersOf(agent, runtime);
  const isChosen = ({ name }: { name: string }): boolean => chosen.includes(name);
  const hasShell = offered.some((each) => isChosen(each) && each.tools.some(({ name }) => name === 'shell'));
  const extra = offered.filter(
    (each) =>
      !isChosen(each) &&
      each.tools.some((tool) => capabilitiesOf(tool).length > 0 && !(hasShell && tool.name.startsWith('job_'))),
  );
  const problems = [
    ...chosen.filter((name) => !offered.some((each) => each.name === name)).map((name) => `lack ${name}`),
    ...[...extra.map(({ name }) => name), ...can.filter((each) => each === 'mcp')].flatMap((name) =>
      always.includes(name) ? [] : `also have ${name}`,
    ),
  ];
  if (problems.length === 0) return;
  throw new TroupeError(
    'not-written',
    `Nothing was written: as ${format}, the agent would ${problems.join(' and ')}. Choose other tools, or another --format.`,
  );
}
