import { TroupeError, type AgentDefinition, type Catalog, type FileChange } from '@troupejs/core';
import type { ChatCommand, Dialog } from '@troupejs/kit/contracts';
import { displayPath, readTextFile } from '@troupejs/kit/files';
import { compareAgents } from '../compare/compare.ts';
import { inWords } from '../compare/side.ts';
import { applyChanges } from '../write/changes.ts';
import { askForJson } from './generate.ts';
import { UPDATE_PROMPT } from './prompts.ts';

/** Has the model change an agent's files. The user sees the diff first, and then any power that it adds. */
export const update: ChatCommand['run'] = async ({ runtime, dialog, argument, options }) => {
  const { environment } = runtime;
  const catalog = await runtime.agents.load();
  const agent = await chooseAgent(argument.trim(), catalog, dialog);
  const wish = agent && (await dialog.text(`What should change in ${agent.name}?`));
  if (!agent || !wish?.trim()) return;

  const paths = [...new Set([agent.source.path, agent.origins?.prompt?.path])].filter((path) => path !== undefined);
  const files = new Map(
    paths.map((path) => [displayPath(path, environment), { path, before: readTextFile(path) ?? '' }]),
  );
  const shown = Object.fromEntries([...files].map(([name, { before }]) => [name, before]));
  const text = `The files of this ${agent.source.format} agent:\n${JSON.stringify(shown)}\n\nThe change:\n${wish}`;
  const changes = await dialog.waitFor('Writing the change', (signal) =>
    askForJson(runtime, { model: options.model, signal, system: UPDATE_PROMPT, text }, (data) =>
      Object.entries(data).flatMap(([name, after]): FileChange[] => {
        const file = files.get(name);
        if (!file || typeof after !== 'string')
          throw new Error(`its answer is not the text of this agent's files ("${name}")`);
        return after === file.before ? [] : [{ ...file, after }];
      }),
    ),
  );
  if (changes.length === 0) return dialog.say('The model changed nothing.');
  if (!(await dialog.confirm('Save this change?', changes))) return;
  const stale = changes.find(({ path, before }) => (readTextFile(path) ?? '') !== before);
  if (stale)
    throw new TroupeError('not-written', `${stale.path} has changed meanwhile, so nothing was written. Try again.`);

  await applyChanges(changes, environment);
  let isKept = false;
  try {
    const reloaded = await runtime.agents.load();
    const powers = await compareAgents(
      { agent, catalog, runtime },
      { agent: reloaded.find(agent.id), catalog: reloaded, runtime },
    );
    const wider = powers.filter(({ direction }) => direction === 'wider').map((change) => change.text);
    isKept =
      wider.length === 0 || (await dialog.confirm(`With it, ${agent.name} ${inWords(wider)}. Keep it?`)) === true;
  } finally {
    if (!isKept)
      await applyChanges(
        changes.map(({ path, before }) => ({ path, after: before })),
        environment,
      );
    dialog.say(isKept ? `Agent updated: ${[...files.keys()].join(', ')}` : 'The change was undone.');
  }
};

async function chooseAgent(name: string, catalog: Catalog, dialog: Dialog): Promise<AgentDefinition | undefined> {
  const isOwn = ({ source }: AgentDefinition): boolean =>
    source.path !== undefined && ['project', 'user'].includes(source.scope);
  const own = catalog.entries.flatMap(({ status, agent }) => (status === 'loaded' && isOwn(agent) ? agent : []));
  if (own.length === 0) throw new TroupeError('usage', 'You have no agent file yet. Write one with /create-agent.');
  const wanted =
    name ||
    (await dialog.choose(
      'Which agent?',
      own.map(({ id, description }) => ({ value: id, hint: description })),
    ));
  const agent = wanted === undefined ? undefined : catalog.find(wanted);
  if (!agent || isOwn(agent)) return agent;
  throw new TroupeError('usage', `${agent.id} is not a file of yours. Write your own with /create-agent.`);
}
