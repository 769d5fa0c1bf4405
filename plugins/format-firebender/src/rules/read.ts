import { join } from 'node:path';
import { types, type Field, type FormatReader, type FrontmatterKeys, type Instructions } from '@troupejs/kit/formats';
import { itemsOf, placeOf, type ConfiguredHome, type Setup } from '../setup.ts';

export interface Rule {
  readonly path: string;
  readonly text: string;
  /** It applies once a file that matches is worked on. Absent: always. */
  readonly globs?: readonly string[];
}

const KEYS: FrontmatterKeys = { restricting: [], other: ['description', 'globs', 'alwaysApply'] };

/** The user's rules, then the project's. */
export async function readRules({ reader, homes }: Setup): Promise<Rule[]> {
  const rules: Rule[] = [];
  for (const home of homes.toReversed()) {
    rules.push(...itemsOf(home.config.get('rules')).flatMap((item) => readListed(item, home, reader)));
    for (const place of reader.scan({ path: join(home.folder, 'rules'), scope: home.scope }, '.mdc', {
      recursive: true,
    })) {
      const markdown = await reader.markdown(place, KEYS);
      if (markdown?.body && markdown.fields.failure === undefined)
        rules.push(...readFile(markdown.fields, markdown.body));
    }
  }
  return rules;
}

/** One section for each file. */
export function standingRules(rules: readonly Rule[]): Instructions {
  const sections = new Map<string, string[]>();
  for (const { path, text, globs } of rules) if (!globs) sections.set(path, [...(sections.get(path) ?? []), text]);
  return [...sections].map(([path, texts]) => ({ path, text: texts.join('\n') }));
}

function readFile(file: Field, text: string): Rule[] {
  const { path } = file.place;
  // `globs: *.ts` is not valid YAML, and is how these files are written.
  file.dismiss();
  if (!file.exists || file.get('alwaysApply').lenient(types.flag)) return [{ path, text }];
  const globs = file.get('globs').lenient(types.names) ?? [];
  if (globs.length > 0) return [{ path, text, globs }];
  const description = types.text.read(file.get('description').value);
  if (description) return [{ path, text: `Read this file when it bears on the task: ${description}` }];
  file.warn('unused-rule', 'This rule never applies. Give it "globs", a "description" or "alwaysApply: true".');
  return [];
}

/** An item of `rules` in `firebender.json`: text, or `{ filePathMatches?, rules?, rulesPaths? }`. */
function readListed(item: Field, home: ConfiguredHome, reader: FormatReader): Rule[] {
  const isGroup = types.map.read(item.value) !== undefined;
  const patterns = item.get('filePathMatches').lenient(types.names);
  const globs = patterns?.some((pattern) => /^\*+(\/\*+)?$/.test(pattern)) ? undefined : patterns;
  const written = (isGroup ? itemsOf(item.get('rules')) : [item]).map((each) => ({
    path: item.place.path,
    text: each.lenient(types.text),
  }));
  const referenced = itemsOf(item.get('rulesPaths')).flatMap((each) => {
    const path = each.lenient(types.text);
    const place = path === undefined ? undefined : placeOf(path, home, reader);
    return place ? { path: place.path, text: reader.textFor(each, place)?.replaceAll('\r\n', '\n').trim() } : [];
  });
  return [...written, ...referenced].flatMap(({ path, text }) => (text ? { path, text, globs } : []));
}
