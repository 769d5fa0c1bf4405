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
      entry.warn(
        'plugin-not-installed',
        `The plugin "${key}" is enabled but not installed. Install it in Claude Code.`,
      );
    } else if (reader.trusts(entry.place, `use the installed Claude Code plugin "${key}"`)) {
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
