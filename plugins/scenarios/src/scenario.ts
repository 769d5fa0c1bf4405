import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, TroupeError, type Runtime } from '@troupejs/core';
import { PERMISSION_MODES } from '@troupejs/kit/contracts';
import { readTextFile, resolvePath } from '@troupejs/kit/files';
import { parseYaml } from '@troupejs/kit/frontmatter';
import { en } from 'zod/locales';
import * as z from 'zod/mini';

const SUFFIX = /\.scenario\.ya?ml$/i;
const oneOrMore = z.pipe(
  z.transform((value) => (typeof value === 'string' ? [value] : value)),
  z.array(z.string()),
);
const texts = z.optional(oneOrMore);
const byAgent = <T extends z.ZodMiniType>(value: T): z.ZodMiniOptional<z.ZodMiniRecord<z.ZodMiniString, T>> =>
  z.optional(z.record(z.string(), value));
const calls = z.array(
  z.union([z.string(), z.strictObject({ name: z.string(), input: z.optional(z.record(z.string(), z.unknown())) })]),
);

const expectations = z.strictObject({
  status: z.optional(z.enum(['done', 'failed', 'denied', 'limit'])),
  answer: texts,
  calls: byAgent(calls),
  refused: byAgent(z.array(z.string())),
  delegated: texts,
  command: z.optional(z.string().check(z.regex(/\S/, 'Give a command'))),
  files: z.optional(
    z.record(
      z.string(),
      z.union([
        z.string(),
        z.null(),
        z.strictObject({ contains: z.string() }),
        z.strictObject({ unchanged: z.literal(true) }),
      ]),
    ),
  ),
});

const schema = z.strictObject({
  version: z.optional(z.literal(1)),
  name: z.optional(z.string()),
  agent: z.optional(z.string()),
  prompt: oneOrMore.check(z.minLength(1, 'Give a prompt')),
  files: z.optional(z.record(z.string(), z.string())),
  permissions: z.optional(z.strictObject({ mode: z.optional(z.enum(PERMISSION_MODES)), allow: texts, deny: texts })),
  // The script provider judges these.
  replies: z.optional(z.unknown()),
  expect: z.optional(expectations),
});

export type Expectations = z.infer<typeof expectations>;
export type Scenario = z.infer<typeof schema> & { readonly name: string; readonly path: string };

export function readScenario(path: string): Scenario {
  try {
    const parsed = schema.safeParse(parseYaml(readTextFile(path) ?? '', 1).value, { error: en().localeError });
    if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
    return { name: basename(path).replace(SUFFIX, ''), ...parsed.data, path };
  } catch (cause) {
    throw new TroupeError('bad-scenario', `Cannot read the scenario. ${messageOf(cause)}`, { cause });
  }
}

/** The files and folders that are named or, with none, the project's agent folders and `.troupe`. */
export async function findScenarios(named: readonly string[], { agents, environment }: Runtime): Promise<string[]> {
  const { cwd, home, projectRoot } = environment;
  const inFolder = (folder: string): string[] =>
    readdirSync(folder)
      .filter((name) => SUFFIX.test(name))
      .map((name) => join(folder, name));
  const given = named.flatMap((each) => {
    const path = resolvePath(each, cwd, home);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) throw new TroupeError('usage', `There is no scenario at ${path}.`);
    return found.isDirectory() ? inFolder(path) : path;
  });
  const { entries } = await agents.load();
  const agentFolders = entries.flatMap(({ agent: { source } }) =>
    source.scope === 'project' && source.path ? dirname(source.path) : [],
  );
  const usual = [...new Set([...agentFolders, join(projectRoot, '.troupe')])].filter((folder) =>
    statSync(folder, { throwIfNoEntry: false })?.isDirectory(),
  );
  const paths = named.length > 0 ? [...new Set(given)] : usual.flatMap(inFolder).sort();
  if (paths.length > 0) return paths;
  throw new TroupeError(
    'usage',
    'No scenario was found. Save one as NAME.scenario.yaml beside an agent file, or in .troupe.',
  );
}
