import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { resolveTools, slots } from '@troupejs/core';
import type { Capability, Catalog, CatalogEntry, PluginUse, Tool } from '@troupejs/core';
import { STANDARD_TOOLS } from '@troupejs/kit/contracts';
import { testPlugin } from './fixtures.ts';
import { createHarness, type Harness } from './harness.ts';
import type { ToolCheck } from './tool-conformance.ts';
import { cleanUp, createWorkspace, type Files, type Workspace } from './workspace.ts';

export interface LoaderExample {
  readonly plugins: readonly PluginUse[];
  readonly format: string;
  /** Where a project keeps the agent of this name. */
  readonly path: (name: string) => string;
  /** The text of an agent that can read, and cannot change files. */
  readonly reader: (name: string) => string;
  /** The text of an agent that can change files. */
  readonly writer: (name: string) => string;
  /** The text of an agent with a bad value in a field that limits it. */
  readonly broken: (name: string) => string;
}

const WRITERS = ['write', 'edit', 'notebook_edit', 'patch', 'delete', 'rename'];
const SLOWEST_REFUSAL_MS = 1000;

/** Each puts something that is no agent file where one is expected. */
const UNUSABLE: Readonly<Record<string, (path: string, workspace: Workspace, text: string) => void>> = {
  'an oversized file': (path, workspace, text) => workspace.write({ [path]: text + ' '.repeat(8 * 1024 * 1024) }),
  'a file that is not UTF-8': (path, workspace, text) =>
    workspace.write({ [path]: Buffer.from(`\uFEFF${text}`, 'utf16le') }),
  'an empty file': (path, workspace) => workspace.write({ [path]: '' }),
  'a pipe': (path) => void execFileSync('mkfifo', [path]),
  'a link loop': (path) => symlinkSync(path, path),
  'a link out of an untrusted project': (path, workspace, text) => {
    workspace.write({ '~/elsewhere': text });
    symlinkSync(workspace.path('~/elsewhere'), path);
  },
};

/** What every loader must do, for any test runner: `for (const { name, run } of loaderConformance(…)) test(name, run)`. */
export function loaderConformance(example: LoaderExample): ToolCheck[] {
  const checks: Record<string, (example: LoaderExample) => Promise<void>> = {
    'is silent in a project that has none of its files': isSilentWhenUnused,
    'gives plain data with its source': givesPlainData,
    'names its tools so that every provider accepts them': hasSoundVocabulary,
    "closes every writing tool to a reader, a third party's too": closesWriting,
    'reads a byte-order mark and CRLF like a clean file': readsAsSaved,
    'rejects a broken agent under its name, and no other': rejectsAlone,
    'reads its files again at each load': readsAfresh,
    ...Object.fromEntries(
      Object.entries(UNUSABLE).map(([what, put]) => [
        `quickly refuses ${what}`,
        (each: LoaderExample) => refuses(each, put),
      ]),
    ),
  };
  return Object.entries(checks).map(([name, check]) => ({
    name: `${example.format} ${name}`,
    run: () => check(example).finally(cleanUp),
  }));
}

async function isSilentWhenUnused(example: LoaderExample): Promise<void> {
  const { catalog } = await load(example, {});
  assert.deepEqual(catalog.diagnostics, []);
  assert.deepEqual(
    catalog.entries.filter(({ agent, status }) => agent.source.scope !== 'builtin' || status !== 'loaded'),
    [],
  );
}

async function givesPlainData(example: LoaderExample): Promise<void> {
  const { catalog, workspace } = await load(example, { [example.path('one')]: example.reader('one') });
  const { format, scope, path } = catalog.find(`${example.format}:one`).source;
  assert.deepEqual(
    { format, scope, path },
    { format: example.format, scope: 'project', path: workspace.path(example.path('one')) },
  );
  for (const { agent } of catalog.entries) {
    assert.ok(
      agent.id.startsWith(`${example.format}:`) && agent.id === agent.id.toLowerCase(),
      `"${agent.id}" is not FORMAT:slug, in lower case.`,
    );
    JSON.stringify(agent, (key, value: unknown) => {
      const isPlain =
        typeof value === 'object'
          ? value === null || Array.isArray(value) || Object.getPrototypeOf(Object.getPrototypeOf(value)) === null
          : typeof value !== 'function';
      assert.ok(isPlain, `"${key}" of ${agent.id} would not survive being saved as JSON.`);
      return value;
    });
  }
}

async function hasSoundVocabulary(example: LoaderExample): Promise<void> {
  const { runtime } = await load(example, {});
  const aliases = runtime.all(slots.loader).find(({ format }) => format === example.format)?.vocabulary?.aliases ?? [];
  assert.equal(new Set(aliases.map(({ name }) => name)).size, aliases.length, 'Two tools have one name.');
  for (const alias of aliases) {
    assert.match(alias.name, /^[A-Za-z][\w-]{0,63}$/);
    const tool = runtime.all(slots.tool).find(({ name }) => name === alias.tools[0]);
    assert.ok(tool, `${alias.name} stands for no installed tool.`);
    assert.equal(alias.parameters(tool).additionalProperties, false, `${alias.name} must refuse a misspelt argument.`);
  }
}

async function closesWriting(example: LoaderExample): Promise<void> {
  const harness = await load(example, {
    [example.path('one')]: example.reader('one'),
    [example.path('two')]: example.writer('two'),
  });
  const [reader, writer] = [toolsOf(example, harness, 'one'), toolsOf(example, harness, 'two')];
  assert.ok(
    reader.some(({ name }) => name === 'read'),
    'The reader cannot read.',
  );
  assert.deepEqual(
    reader.filter(mayWrite).map(({ name }) => name),
    [],
  );
  assert.ok(writer.some(mayWrite), 'The writer cannot write.');
}

async function readsAsSaved(example: LoaderExample): Promise<void> {
  const [path, text] = [example.path('one'), example.reader('one')];
  const { catalog, runtime, workspace } = await load(example, { [path]: text });
  workspace.write({ [path]: `\uFEFF${text.replaceAll('\n', '\r\n')}` });
  const again = await runtime.agents.load();
  assert.deepEqual([again.entries, again.diagnostics], [catalog.entries, catalog.diagnostics]);
}

async function rejectsAlone(example: LoaderExample): Promise<void> {
  const harness = await load(example, {
    [example.path('one')]: example.broken('one'),
    [example.path('two')]: example.reader('two'),
  });
  assertRejectedAlone(example, harness);
}

async function readsAfresh(example: LoaderExample): Promise<void> {
  const harness = await load(example, { [example.path('one')]: example.writer('one') });
  harness.workspace.write({ [example.path('one')]: example.reader('one') });
  const catalog = await harness.runtime.agents.load();
  assert.ok(!toolsOf(example, { ...harness, catalog }, 'one').some(mayWrite), 'The edit was missed.');
}

async function refuses(example: LoaderExample, put: (typeof UNUSABLE)[string]): Promise<void> {
  const harness = await load(example, { [example.path('two')]: example.reader('two') });
  const path = harness.workspace.path(example.path('one'));
  mkdirSync(dirname(path), { recursive: true });
  put(path, harness.workspace, example.reader('one'));
  const started = performance.now();
  const catalog = await harness.runtime.agents.load();
  assert.ok(performance.now() - started < SLOWEST_REFUSAL_MS, 'The refusal took more than a second.');
  assertRejectedAlone(example, { ...harness, catalog });
}

type Loaded = Harness & { readonly catalog: Catalog };

function assertRejectedAlone(example: LoaderExample, { catalog, workspace }: Loaded): void {
  const statusOf = (name: string): CatalogEntry['status'] | undefined =>
    catalog.entries.find(({ agent }) => agent.id === `${example.format}:${name}`)?.status;
  assert.deepEqual([statusOf('one'), statusOf('two')], ['rejected', 'loaded']);
  const errors = catalog.diagnostics.filter(({ severity }) => severity === 'error');
  assert.deepEqual(
    [...new Set(errors.map(({ path }) => path))],
    [workspace.path(example.path('one'))],
    'An error must name the file.',
  );
}

function toolsOf({ format }: LoaderExample, { runtime, catalog }: Loaded, name: string): Tool[] {
  const vocabulary = runtime.all(slots.loader).find((loader) => loader.format === format)?.vocabulary;
  return resolveTools(catalog.find(`${format}:${name}`), runtime.all(slots.tool), vocabulary).flatMap(
    ({ tools }) => tools,
  );
}

function mayWrite({ can }: Tool): boolean {
  return can?.includes('write') ?? true;
}

/** The standard tools, a third party's that writes, and one that does not say what it does. None is ever run. */
const tools = testPlugin('conformance', (host) => {
  const add = (name: string, can?: Capability[]): void =>
    host.add(slots.tool, () => ({ name, can, description: name, parameters: { type: 'object' }, run: () => name }));
  for (const name of STANDARD_TOOLS) add(name, WRITERS.includes(name) ? ['write'] : []);
  add('scribble', ['write']);
  add('undeclared');
});

async function load(example: LoaderExample, files: Files): Promise<Loaded> {
  const harness = createHarness({
    plugins: [tools, ...example.plugins],
    agents: [],
    workspace: createWorkspace(files),
  });
  return { ...harness, catalog: await harness.runtime.agents.load() };
}
