import { readFileSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { atTop, type Runtime } from '@troupejs/core';
import { inventorySlot, promptBuilderSlot, readEverything } from '@troupejs/kit/contracts';
import { isInside } from '@troupejs/kit/files';
import { readNestedInstructions } from '@troupejs/kit/formats';
import { hookScripts } from '@troupejs/kit/hooks';

/** Something that grants no power, and still decides what agents do. */
export interface TextChange {
  readonly kind: 'prompt' | 'instructions' | 'command' | 'skill' | 'script';
  /** An agent's id for a prompt, and otherwise a path. */
  readonly name: string;
  readonly change: 'added' | 'changed' | 'removed';
}

type Text = Omit<TextChange, 'change'> & { readonly content: string };

const NOUNS = {
  prompt: 'prompt of',
  instructions: 'instructions in',
  command: 'command',
  skill: 'skill file',
  script: 'hook script',
};

export async function changedTexts(before: Runtime, after: Runtime): Promise<TextChange[]> {
  const [old, now] = [await textsOf(before), await textsOf(after)];
  return [...new Map([...old, ...now])].flatMap(([key, { kind, name }]): TextChange[] => {
    const [was, is] = [old.get(key)?.content, now.get(key)?.content];
    // An agent that comes or goes is a change of powers, and is reported there.
    if (was === is || (kind === 'prompt' && (was === undefined || is === undefined))) return [];
    return [{ kind, name, change: was === undefined ? 'added' : is === undefined ? 'removed' : 'changed' }];
  });
}

export function describeText({ kind, name, change }: TextChange): string {
  return `${change}: the ${NOUNS[kind]} ${name}`;
}

async function textsOf(runtime: Runtime): Promise<Map<string, Text>> {
  const { environment } = runtime;
  const { projectRoot, cwd } = environment;
  const { catalog, commands, instructions } = await readEverything(runtime);
  const nested = await readNestedInstructions(runtime);
  const agents = catalog.entries.flatMap(({ status, agent }) => (status === 'loaded' ? [agent] : []));
  const inventories = await Promise.all(runtime.all(inventorySlot).map((inventory) => inventory.list()));
  const items = inventories.flatMap((inventory) => inventory.items);
  // Only a prompt shows the files that instructions import.
  const adopter = agents.find(({ id }) => id === 'troupe:default');
  const sections = (adopter && (await runtime.find(promptBuilderSlot)?.sections(atTop(adopter), cwd))) ?? [];

  const portable = (text: string): string => text.replaceAll('\r\n', '\n').replaceAll(projectRoot, '.');
  const inProject = (kind: Text['kind'], path: string | undefined, text?: string): Text[] =>
    path && isAbsolute(path) && isInside(projectRoot, path)
      ? [{ kind, name: relative(projectRoot, path), content: portable(text ?? readFileSync(path, 'latin1')) }]
      : [];
  const filesOf = (wanted: string): Set<string> =>
    new Set(items.filter(({ kind }) => kind === wanted).map(({ path }) => path));
  const skillFiles = filesOf('skill');
  const told = [...instructions, ...nested.instructions];
  const otherwiseRead = new Set([...told.map(({ path }) => path), ...agents.map(({ source }) => source.path)]);
  return joined([
    ...agents.map(({ id, prompt }): Text => ({ kind: 'prompt', name: id, content: portable(prompt) })),
    ...told.flatMap(({ path, text, paths }) => inProject('instructions', path, `${paths?.join() ?? ''}\n${text}`)),
    ...sections.flatMap(({ source, text }) =>
      otherwiseRead.has(source) ? [] : inProject('instructions', source, text),
    ),
    ...[...filesOf('output-style')].flatMap((path) => inProject('instructions', path)),
    ...[...skillFiles].flatMap((path) => inProject('skill', path)),
    ...commands.flatMap(({ path }) => (path && skillFiles.has(path) ? [] : inProject('command', path))),
    ...[...hookScripts(catalog, environment).keys()].flatMap((path) => inProject('script', path)),
  ]);
}

/** One file may hold several rules. */
function joined(texts: readonly Text[]): Map<string, Text> {
  const byName = new Map<string, Text>();
  for (const text of texts) {
    const key = `${text.kind} ${text.name}`;
    byName.set(key, { ...text, content: `${byName.get(key)?.content ?? ''}\n${text.content}` });
  }
  return byName;
}
