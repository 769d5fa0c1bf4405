import { basename, join } from 'node:path';
import { types, type Field, type FrontmatterKeys, type Place } from '@troupejs/kit/formats';
import type { Setup } from './setup.ts';

const KEYS: FrontmatterKeys = { restricting: [], other: ['name', 'description', 'keep-coding-instructions'] };

const BUILT_IN = new Map([
  ['default', ''],
  ['explanatory', 'As you work, explain briefly why you chose each approach, and what it shows about this codebase.'],
  [
    'learning',
    'Teach as you work: explain your choices, and leave small, telling pieces of the code for the user to write.',
  ],
]);

/** The text of the style that a setting names, by its `name` or by the name of its file. */
export async function readOutputStyle(
  field: Field | undefined,
  { reader, user, project, plugins }: Setup,
): Promise<string | undefined> {
  const wanted = field?.lenient(types.text)?.toLowerCase();
  if (!field || wanted === undefined) return undefined;
  const folders: (Place & { readonly prefix?: string })[] = [
    ...project.map((path) => ({ path, scope: 'project' }) as const),
    { path: user, scope: 'user' },
    ...plugins.map(({ root, name }) => ({ path: root, scope: 'plugin', prefix: `${name}:` }) as const),
  ];
  for (const { path, scope, prefix = '' } of folders) {
    for (const place of reader.scan({ path: join(path, 'output-styles'), scope }, '.md')) {
      const style = await reader.markdown(place, KEYS);
      const names = [basename(place.path, '.md'), types.label.read(style?.fields.get('name').value) ?? ''];
      if (!style?.body || !names.some((name) => [name, prefix + name].some((each) => each.toLowerCase() === wanted)))
        continue;
      reader.noteUse(place.path, 'output-style');
      return style.body;
    }
  }
  if (!BUILT_IN.has(wanted))
    field.drop('unknown-style', `No output style is named "${wanted}". Add it to .claude/output-styles.`);
  return BUILT_IN.get(wanted);
}
