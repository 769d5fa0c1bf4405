import { basename } from 'node:path';
import type { AgentIdentity } from '@troupejs/core';
import {
  askInsteadOf,
  identify,
  placeIn,
  ServerNames,
  slugOf,
  ToolNames,
  types,
  warnOfNamesakes,
} from '@troupejs/kit/formats';
import type { FormatAgents, FormatReader, FoundAgent, LoadedAgent, MarkdownFile, Place } from '@troupejs/kit/formats';
import { KEYS, readAgent, type Context } from './agent.ts';
import { readCopilotHooks } from './hooks.ts';
import { toolFolders } from './setup.ts';
import { TOOLS } from './tool-table.ts';

interface Candidate extends MarkdownFile {
  readonly identity: AgentIdentity;
}

export async function loadAgents(reader: FormatReader): Promise<FormatAgents> {
  const places = toolFolders(reader).flatMap((folder) => reader.scan(placeIn(folder, 'hooks'), '.json'));
  const settings = (await Promise.all(places.map((place) => reader.json(place)))).filter((file) => file !== undefined);
  const hooks = settings.flatMap((file) => readCopilotHooks(file.get('hooks'), reader));
  const permissions = settings.filter(({ failure }) => failure !== undefined).map(askInsteadOf);
  return { agents: await readAgents(reader), setUp: { hooks, permissions }, settings };
}

async function readAgents(reader: FormatReader): Promise<LoadedAgent[]> {
  const groups: Candidate[][] = [];
  for (const folder of toolFolders(reader)) {
    const places = [
      ...reader.scan(placeIn(folder, 'agents'), '.md', { recursive: true }),
      ...reader.scan(placeIn(folder, 'chatmodes'), '.chatmode.md'),
    ];
    groups.push((await Promise.all(places.map((place) => candidateAt(place, reader)))).flat());
  }
  const identities = groups.flat().map(({ identity }) => identity);
  if (identities.length === 0) return [];

  const context: Context = {
    reader,
    toolNames: new ToolNames(TOOLS, reader.services),
    serverNames: new ServerNames(reader.services),
    idOf: (written) => identities.find(({ name }) => name.toLowerCase() === written.toLowerCase())?.id ?? written,
  };
  const agents: LoadedAgent[] = [];
  for (const group of groups) {
    const found: FoundAgent[] = [];
    for (const each of group) found.push({ agent: await readAgent(each.identity, each, context), file: each.fields });
    agents.push(...warnOfNamesakes(found));
  }
  return agents;
}

/** A plain `.md` with no frontmatter is a note that lies beside the agents. */
async function candidateAt(place: Place, reader: FormatReader): Promise<Candidate[]> {
  const markdown = await reader.markdown(place, KEYS);
  if (!markdown) return [];
  const { fields: file } = markdown;
  const [, stem = '', suffix] = /^(.*?)(\.agent|\.chatmode)?\.md$/is.exec(basename(place.path)) ?? [];
  if (!file.exists && file.failure === undefined && !suffix) {
    const message = 'This has no frontmatter, so it is not read as an agent. If it is one, end its name in .agent.md.';
    if (!/^readme$/i.test(stem)) file.warn('missing-frontmatter', message);
    return [];
  }
  const identity = identify('copilot', file.get('name').lenient(types.label) ?? stem, file, slugOf(stem));
  return [{ ...markdown, identity: { ...identity, aliases: [stem] } }];
}
