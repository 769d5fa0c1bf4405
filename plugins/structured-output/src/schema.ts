import { messageOf, TroupeError, type JsonSchema } from '@troupejs/core';
import { Ajv, type ErrorObject } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';

const MOST_MISMATCHES = 10;

interface Compiled {
  /** Keywords and formats that check nothing. */
  readonly warnings: readonly string[];
  findMismatch(value: unknown): string | undefined;
}

const compiled = new WeakMap<JsonSchema, Compiled>();

/** Throws a `TroupeError` for what is no schema. A `$ref` is never fetched. */
export function compile(schema: JsonSchema, source = 'outputSchema'): Compiled {
  try {
    if (!compiled.has(schema)) compiled.set(schema, build(schema, source));
    return compiled.get(schema) as Compiled;
  } catch (cause) {
    const problem = messageOf(cause).replace(/^schema is invalid: /, '');
    throw new TroupeError('bad-schema', `${source} is not a valid JSON Schema: ${problem}. Correct it.`, { cause });
  }
}

function build({ $schema, $async: _async, ...schema }: JsonSchema, source: string): Compiled {
  const warnings = new Set<string>();
  const warn = (message: unknown): void =>
    void warnings.add(`${source}: ${String(message).replace('strict mode: ', '')}.`);
  const ajv = new (draftOf($schema, schema))({
    allErrors: true,
    formats: fullFormats,
    ownProperties: true,
    // The standard allows keywords that nobody knows, but one is more often a slip.
    strictSchema: 'log',
    strictTypes: false,
    strictTuples: false,
    allowMatchingProperties: true,
    logger: { log: warn, warn, error: warn },
  });
  if (!ajv.validateSchema(schema)) throw new Error(ajv.errorsText(ajv.errors?.slice(0, 2), { dataVar: '#' }));
  const validate = ajv.compile(schema);
  return {
    warnings: [...warnings],
    findMismatch: (value) =>
      validate(value) ? undefined : validate.errors?.slice(0, MOST_MISMATCHES).map(describe).join(' '),
  };
}

/** Most schemas name no draft. Only the older ones write a tuple as a list under `items`. */
function draftOf(named: unknown, schema: JsonSchema): typeof Ajv | typeof Ajv2019 | typeof Ajv2020 {
  if (typeof named !== 'string') return JSON.stringify(schema).includes('"items":[') ? Ajv2019 : Ajv2020;
  if (named.includes('draft-0')) return Ajv;
  return named.includes('2019-09') ? Ajv2019 : Ajv2020;
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  return `${instancePath || 'It'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}.`;
}
