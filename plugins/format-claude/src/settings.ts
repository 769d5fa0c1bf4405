import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { secretVariables, type Hook, type SetUp } from '@troupejs/kit/contracts';
import { resolvePath } from '@troupejs/kit/files';
import {
  askInsteadOf,
  types,
  type Field,
  type FormatAgents,
  type FormatReader,
  type ToolNames,
} from '@troupejs/kit/formats';
import { readClaudeHooks } from './hooks.ts';
import { readMode } from './modes.ts';
import { readOutputStyle } from './output-style.ts';
import { readPermissions } from './permissions.ts';
import { pluginHookFiles } from './plugins.ts';
import type { Setup } from './setup.ts';

/** What the settings files say about every agent of this format. */
export interface SharedRules {
  readonly setUp: NonNullable<FormatAgents['setUp']>;
  /** The shell's variables, and over them those of the settings. */
  readonly variables: Readonly<Record<string, string | undefined>>;
  /** The slugs of the agents that a rule denies. */
  readonly disabled: ReadonlySet<string>;
  readonly defaultAgent?: string;
}

const effortLevel = types.oneOf('low', 'medium', 'high', 'xhigh', 'max');

export async function readSharedRules(setup: Setup, names: ToolNames): Promise<SharedRules> {
  const { reader, settings } = setup;
  const { hooks, broken } = await readAllHooks(setup, names);
  const written: Record<string, string> = Object.assign(
    {},
    ...settings.map((file) => readVariables(file.get('env'), reader)),
  );
  const variables = { ...reader.environment.env, ...written };
  const secret = secretVariables(reader.services);
  const shellEnv = Object.fromEntries(Object.entries(written).filter(([name]) => !secret.includes(name)));
  const folders = settings.flatMap((file) => readFolders(file.get('permissions').get('additionalDirectories'), reader));
  const defaults = await readDefaults(setup, variables);
  // Last, since a fault in any of those may have been a guard's, and then every call asks.
  const { disabled, permissions = [], withheld } = readPermissions(setup, names);
  return {
    setUp: { permissions: [...permissions, ...broken.map(askInsteadOf)], withheld, hooks, shellEnv, folders, defaults },
    variables,
    disabled,
    defaultAgent: settings.map((file) => file.get('agent').lenient(types.text)).findLast(Boolean),
  };
}

/** `broken` are the plugins' files that cannot be read, and so may have held a guard on anything. */
async function readAllHooks(
  { reader, settings, plugins }: Setup,
  names: ToolNames,
): Promise<{ hooks: Hook[]; broken: Field[] }> {
  const switches = settings.map((file) => file.get('disableAllHooks')).filter(({ value }) => value === true);
  if (switches.some(({ place }) => place.scope === 'user')) return { hooks: [], broken: [] };
  // A project's switch reaches only the project's own hooks, which it could as well have deleted.
  const active = settings.filter(({ place }) => place.scope === 'user' || switches.length === 0);
  const hooks = active.flatMap((file) => readClaudeHooks(file.get('hooks'), reader, names));
  const broken: Field[] = [];
  for (const plugin of plugins) {
    for (const field of await pluginHookFiles(plugin, reader)) {
      hooks.push(...readClaudeHooks(field, reader, names, plugin.root));
      if (field.failure !== undefined) broken.push(field);
    }
  }
  return { hooks, broken };
}

/** A variable such as `PATH` or `NODE_OPTIONS` decides what runs, so a project's wait for trust. */
function readVariables(field: Field, reader: FormatReader): Record<string, string> {
  const variables = field.lenient(types.textMap) ?? {};
  const names = Object.keys(variables);
  const summary = `set these variables for commands and hooks: ${names.join(', ')}`;
  return names.length > 0 && reader.trusts(field, summary, variables) ? variables : {};
}

function readFolders(field: Field, reader: FormatReader): string[] {
  const { projectRoot, home } = reader.environment;
  const base = field.place.scope === 'project' ? dirname(dirname(field.place.path)) : projectRoot;
  return (field.lenient(types.texts) ?? []).flatMap((written) => {
    const path = resolvePath(written, base, home);
    try {
      const folder = realpathSync.native(path);
      return reader.trusts(field, `count ${folder} as part of the workspace`) ? folder : [];
    } catch {
      field.warn('missing-file', `${path} does not exist. Correct the path, or remove it.`);
      return [];
    }
  });
}

async function readDefaults(setup: Setup, variables: SharedRules['variables']): Promise<SetUp['defaults']> {
  const { reader, settings } = setup;
  const last = (...path: string[]): Field | undefined =>
    settings.map((file) => path.reduce((field, key) => field.get(key), file)).findLast(({ exists }) => exists);
  const [model, effort, mode] = [last('model'), last('effortLevel'), last('permissions', 'defaultMode')];
  const setting = mode && readMode(mode, 'the default agent', reader);
  const language = last('language')?.lenient(types.text);
  const style = await readOutputStyle(last('outputStyle'), setup);
  const named = variables.ANTHROPIC_MODEL ? undefined : model?.lenient(types.text);
  return {
    model: named === 'default' ? undefined : named,
    effort: effort?.lenient(effortLevel),
    // The usual mode is no restriction, and leaves the choice to Troupe's own configuration.
    permissionMode: setting?.mode === 'ask' && !setting.neverAsk ? undefined : setting,
    prompt: [style, language && `Always answer in this language: ${language}`].filter(Boolean).join('\n\n'),
    origins: { model: model?.origin ?? {}, effort: effort?.origin ?? {}, permissionMode: mode?.origin ?? {} },
  };
}
