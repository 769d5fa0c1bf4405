import { join, resolve } from 'node:path';
import { isInside } from '@troupejs/kit/files';
import { types, type Field, type FormatReader } from '@troupejs/kit/formats';

/** A Claude Code plugin that is installed and switched on. */
export interface ClaudePlugin {
  readonly name: string;
  readonly root: string;
  readonly manifest?: Field;
}

export async function enabledPlugins(
  reader: FormatReader,
  user: string,
  settings: readonly Field[],
): Promise<ClaudePlugin[]> {
  const enabled = new Map<string, Field>();
  for (const entry of settings.flatMap((file) => file.get('enabledPlugins').entries())) {
    if (entry.lenient(types.flag) !== true) enabled.delete(entry.key);
    else if (!enabled.has(entry.key)) enabled.set(entry.key, entry);
  }
  if (enabled.size === 0) return [];

  const registry = await reader.json({ path: join(user, 'plugins/installed_plugins.json'), scope: 'user' });
  const plugins: ClaudePlugin[] = [];
  for (const [key, entry] of enabled) {
    const root = registry && installPath(registry.get('plugins').get(key), reader.environment.cwd);
    if (root === undefined) {
      entry.drop(
        'plugin-not-installed',
        `The plugin "${key}" is enabled but not installed. Install it in Claude Code.`,
      );
    } else if (reader.trusts(entry, `use the installed Claude Code plugin "${key}"`)) {
      const manifest = await reader.json({ path: join(root, '.claude-plugin/plugin.json'), scope: 'plugin' });
      plugins.push({ name: key.replace(/@[^@]*$/, ''), root, manifest });
    }
  }
  return plugins;
}

/** The copy installed for this project, or else the one for all. Older registries hold one record, not a list. */
function installPath(installs: Field, cwd: string): string | undefined {
  const records = Array.isArray(installs.value) ? installs.entries() : [installs];
  const projectOf = (record: Field): string | undefined => types.text.read(record.get('projectPath').value);
  const chosen =
    records.find((record) => projectOf(record) !== undefined && isInside(projectOf(record) ?? '', cwd)) ??
    records.find((record) => projectOf(record) === undefined);
  return types.text.read(chosen?.get('installPath').value);
}

/** The files and folders that hold a plugin's agents. */
export function agentPaths({ root, manifest }: ClaudePlugin): string[] {
  const field = manifest?.get('agents');
  const paths = typeof field?.value === 'string' ? [field.value] : field?.lenient(types.texts);
  return (paths ?? ['agents']).map((path) => resolve(root, path));
}

/** The files and folders that hold a plugin's commands. */
export function commandPaths({ root, manifest }: ClaudePlugin): string[] {
  const more = types.texts.read([manifest?.get('commands').value ?? []].flat()) ?? [];
  return [...new Set(['commands', ...more].map((path) => resolve(root, path)))];
}

/** Each map of events that a plugin has: in its usual file, in those that its manifest names, and in the manifest. */
export async function pluginHookFiles({ root, manifest }: ClaudePlugin, reader: FormatReader): Promise<Field[]> {
  const declared = manifest?.get('hooks');
  const items = Array.isArray(declared?.value) ? declared.entries() : declared?.exists ? [declared] : [];
  const named = items.flatMap(({ value }) => (typeof value === 'string' ? value : []));
  const paths = new Set(['hooks/hooks.json', ...named].map((path) => resolve(root, path)));
  const files = await Promise.all([...paths].map((path) => reader.json({ path, scope: 'plugin' })));
  for (const file of files) if (file) reader.noteUse(file.place.path, 'hook');
  return [...files, ...items.filter(({ value }) => typeof value !== 'string')].flatMap((holder) =>
    holder ? [holder.get('hooks').exists ? holder.get('hooks') : holder] : [],
  );
}
