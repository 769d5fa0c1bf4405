import type { AgentDefinition, Origin } from '@troupejs/core';
import { originsOf, readModel, types, unknownKeys } from '@troupejs/kit/formats';
import type { Field, FormatReader, FrontmatterKeys, MarkdownFile, ToolNames } from '@troupejs/kit/formats';
import { readLimits, type Limits } from './limits.ts';

export const KEYS: FrontmatterKeys = {
  restricting: ['tools', 'permission', 'permissions', 'mode', 'steps', 'maxSteps', 'disable', 'disabled'],
  other: [
    'name',
    'description',
    'prompt',
    'system',
    'model',
    'variant',
    'temperature',
    'top_p',
    'hidden',
    'color',
    'options',
    'request',
  ],
};

/** The fields that a later part replaces one by one. */
export interface Values extends Partial<
  Pick<
    AgentDefinition,
    'description' | 'prompt' | 'mode' | 'model' | 'effort' | 'maxTurns' | 'disabled' | 'hidden' | 'color'
  >
> {
  readonly temperature?: number;
  readonly topP?: number;
}

/** One of the things that are merged into an agent: a built-in, an entry of a configuration, a Markdown file. */
export interface Part {
  readonly kind: 'builtin' | 'entry' | 'markdown';
  readonly name: string;
  readonly file: Field;
  readonly isVersion2: boolean;
  readonly values: Values;
  readonly options: Readonly<Record<string, unknown>>;
  readonly limits: Limits;
  readonly origins: Readonly<Record<string, Origin>>;
}

const mode = types.oneOf('all', 'primary', 'subagent');
const effort = types.oneOf('none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max');
const color = types.matching(
  /^(#[\da-f]{6}|primary|secondary|accent|success|warning|error|info)$/i,
  'a theme colour, or "#RRGGBB" in quotes',
);

export function readPart(
  kind: Part['kind'],
  name: string,
  markdown: MarkdownFile,
  reader: FormatReader,
  names: ToolNames,
): Part {
  const { fields: file, body, bodyOrigin } = markdown;
  const promptField = file.get('system', 'prompt');
  const written = promptField.isBlank ? undefined : promptField.strict(types.text);
  const [model, variant] = readModel(file.get('model'))?.split('#') ?? [];
  if (model && !model.includes('/')) {
    file
      .get('model')
      .warn(
        'foreign-syntax',
        `"${model}" names no provider. Troupe resolves it, but OpenCode itself wants PROVIDER/MODEL.`,
      );
  }
  const unknown = Object.fromEntries(unknownKeys(file, KEYS).map(({ key, value }) => [key, value]));
  const options = {
    ...unknown,
    ...file.get('options').lenient(types.map),
    ...file.get('request').get('body').lenient(types.map),
  };
  const steps = [file.get('steps'), file.get('maxSteps')].flatMap((field) => field.strict(types.count) ?? []);
  const switchedOff = [file.get('disable'), file.get('disabled')].flatMap((field) => field.strict(types.flag) ?? []);

  const values: Values = {
    description: file.get('description').lenient(types.text),
    prompt: body || written,
    mode: file.get('mode').strict(mode),
    model,
    effort: file.get('variant').lenient(effort) ?? effort.read(variant ?? options.reasoningEffort),
    maxTurns: steps.length > 0 ? Math.min(...steps) : undefined,
    disabled: switchedOff.length > 0 ? switchedOff.includes(true) : undefined,
    hidden: file.get('hidden').lenient(types.flag),
    color: file.get('color').lenient(color),
    temperature: file.get('temperature').lenient(types.number),
    topP: file.get('top_p').lenient(types.number),
  };
  return {
    kind,
    name,
    file,
    isVersion2: Array.isArray(file.get('permissions').value) || file.get('request', 'system', 'disabled').exists,
    values: Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)),
    options,
    limits: readLimits(file, `the OpenCode agent "${name}"`, reader, names),
    origins: {
      ...originsOf(file, ['description', 'mode', 'model', 'tools']),
      ...(values.prompt && { prompt: body ? bodyOrigin : promptField.origin }),
      ...(values.effort && { effort: file.get('variant', 'reasoningEffort', 'options', 'model').origin }),
      ...(values.maxTurns && { maxTurns: file.get('steps', 'maxSteps').origin }),
    },
  };
}
