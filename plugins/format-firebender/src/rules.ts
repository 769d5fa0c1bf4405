import { join } from 'node:path';
import type { Instruction } from '@troupejs/kit/contracts';
import { MDC_RULES, readRuleFolder, types, type Field, type FormatReader } from '@troupejs/kit/formats';
import { itemsOf, placeOf, type ConfiguredHome, type Setup } from './setup.ts';

/** The user's rules, then the project's. */
export async function readRules({ reader, homes }: Setup): Promise<Instruction[]> {
  const rules: Instruction[] = [];
  for (const home of homes.toReversed()) {
    rules.push(...joined(itemsOf(home.config.get('rules')).flatMap((item) => readListed(item, home, reader))));
    rules.push(...(await readRuleFolder(reader, { path: join(home.folder, 'rules'), scope: home.scope }, MDC_RULES)));
  }
  return rules;
}

/** Those of one file that always apply make one section. */
function joined(rules: readonly Instruction[]): Instruction[] {
  const sections = new Map<string, Instruction>();
  for (const rule of rules.filter(({ paths }) => paths === undefined)) {
    const earlier = sections.get(rule.path);
    sections.set(rule.path, earlier ? { ...rule, text: `${earlier.text}\n${rule.text}` } : rule);
  }
  return [...sections.values(), ...rules.filter(({ paths }) => paths !== undefined)];
}

/** An item of `rules` in `firebender.json`: text, or `{ filePathMatches?, rules?, rulesPaths? }`. */
function readListed(item: Field, home: ConfiguredHome, reader: FormatReader): Instruction[] {
  const isGroup = types.map.read(item.value) !== undefined;
  const patterns = item.get('filePathMatches').lenient(types.names);
  const paths = patterns?.some((pattern) => /^\*+(\/\*+)?$/.test(pattern)) ? undefined : patterns;
  const written = (isGroup ? itemsOf(item.get('rules')) : [item]).map((each) => ({
    path: item.place.path,
    text: each.lenient(types.text),
  }));
  const referenced = itemsOf(item.get('rulesPaths')).flatMap((each) => {
    const path = each.lenient(types.text);
    const place = path === undefined ? undefined : placeOf(path, home, reader);
    return place ? { path: place.path, text: reader.textFor(each, place)?.replaceAll('\r\n', '\n').trim() } : [];
  });
  return [...written, ...referenced].flatMap(({ path, text }) =>
    text ? { path, scope: home.scope, text, paths, mayBeAnyFile: path !== item.place.path } : [],
  );
}
