import { dirname } from 'node:path';
import type { Instruction } from '../contracts/format-services.ts';
import type { FrontmatterKeys } from '../frontmatter/keys.ts';
import { placeIn, type Field, type Place } from './field.ts';
import type { FormatReader } from './reader.ts';
import * as types from './value-types.ts';

const LARGEST_FILE = 256 * 1024;
const MAY_BE_ALWAYS = /(?<![\w/*])\*\*(\/\*+)?(?![\w/*.{])|alwaysApply(?!:[ \t]*false\b)/i;
const EVERY_FILE = /^\*\*(\/\*+)?$/;

/** Those of these files that exist and are not blank, each as a whole. One that cannot be read is a warning. */
export function readPlainRules(reader: FormatReader, ...places: readonly Place[]): Instruction[] {
  return places.flatMap((place) => {
    const found = reader.tryText(place, LARGEST_FILE);
    if (found instanceof Error)
      reader.field(place).warn(found.code, `These instructions were left out: ${found.reason}`);
    const text = typeof found === 'string' ? found.replaceAll('\r\n', '\n').trim() : '';
    return text ? { path: place.path, scope: place.scope, text } : [];
  });
}

/** For `rulesIn`: the `AGENTS.md` of a folder, which most tools read. */
export function readAgentsFile(reader: FormatReader, folder: Place): Instruction[] {
  return readPlainRules(reader, placeIn(folder, 'AGENTS.md'));
}

/** How a format's rule files say when they apply. */
export interface RuleSyntax {
  readonly extension: string;
  readonly keys: FrontmatterKeys;
  /** Globs, or `always`. `undefined`: only when the model finds that its description fits. */
  appliesTo(fields: Field): readonly string[] | 'always' | undefined;
  /** Fits frontmatter for which `appliesTo` is sure to give globs. */
  readonly waits?: RegExp;
  /** How to make a rule apply that never does. */
  readonly advice?: string;
}

/** The rule files in a folder and below it. A project's globs start at the folder that holds the tool's own. */
export async function readRuleFolder(reader: FormatReader, folder: Place, syntax: RuleSyntax): Promise<Instruction[]> {
  const base = folder.scope === 'project' ? dirname(dirname(folder.path)) : undefined;
  const rules: Instruction[] = [];
  for (const place of reader.scan(folder, syntax.extension, { recursive: true })) {
    if (reader.atStart && surelyWaits(reader.tryText(place), syntax)) continue;
    const markdown = await reader.markdown(place, syntax.keys);
    if (!markdown) continue;
    const { fields, body } = markdown;
    // `globs: *.ts` is not valid YAML, and is how these files are written. And a rule's fault stops no agent.
    const problem = fields.dismiss().find(({ severity }) => severity === 'error');
    if (problem) fields.warn(problem.code, `This rule was left out: ${problem.message}`);
    else if (body !== '') rules.push(...ruleOf(fields, body, syntax, reader).map((rule) => ({ ...rule, base })));
  }
  return rules;
}

/** Spares a start the parsing of hundreds of rules. Where a glance leaves any doubt, the file is parsed. */
function surelyWaits(text: unknown, { waits }: RuleSyntax): boolean {
  const [fields = ''] = (typeof text === 'string' && /^---\r?\n.*?\n---/s.exec(text)) || [];
  return waits?.test(fields) === true && !MAY_BE_ALWAYS.test(fields);
}

/** Fits a key whose first value is plainly a glob, for `RuleSyntax.waits`. */
export function globUnder(key: string): RegExp {
  return new RegExp(`^${key}:[ \\t]*(\\r?\\n[ \\t]*-[ \\t]*)?\\[?["']?[\\w-]*[*./]`, 'm');
}

function ruleOf(fields: Field, text: string, syntax: RuleSyntax, reader: FormatReader): Instruction[] {
  const { path, scope } = fields.place;
  const paths = syntax.appliesTo(fields);
  if (paths === 'always' || paths?.some((glob) => EVERY_FILE.test(glob))) return [{ path, scope, text }];
  if (paths?.length) return [{ path, scope, text, paths }];
  const description = types.text.read(fields.get('description').value);
  const file = reader.locate(path) === path ? 'this file' : reader.locate(path);
  if (description) return [{ path, scope, text: `Read ${file} when it bears on the task: ${description}` }];
  fields.warn('unused-rule', `This rule applies only when you attach it with @. ${syntax.advice ?? ''}`.trim());
  return [];
}

/** A list of globs, or globs with commas between them, with or without quotes around each. */
export function readGlobs(field: Field): string[] {
  const written = typeof field.value === 'string' ? field.value.replace(/^\[(.*)\]$/s, '$1') : undefined;
  const globs = (written === undefined ? field : field.rewritten(() => written)).lenient(types.names) ?? [];
  return globs.map((glob) => glob.replace(/^(- )?["']?|["']$/g, ''));
}

/** Files that end in `.mdc`, with `alwaysApply`, `globs` or a `description`. */
export const MDC_RULES: RuleSyntax = {
  extension: '.mdc',
  keys: { restricting: [], other: ['description', 'globs', 'alwaysApply'] },
  appliesTo(fields) {
    const always = fields.get('alwaysApply');
    return !fields.exists || (!always.isBlank && always.lenient(types.flag))
      ? 'always'
      : readGlobs(fields.get('globs'));
  },
  waits: globUnder('globs'),
  advice: 'Give it "globs", a "description" or "alwaysApply: true".',
};
