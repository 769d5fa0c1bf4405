import { Validator } from '@cfworker/json-schema';
import type { JsonSchema } from './contract/index.ts';

/** These only announce that a more exact error follows. */
const SUMMARIES = new Set(['properties', 'items', '$ref', 'allOf', 'false']);

const validators = new WeakMap<JsonSchema, Validator>();

/** How `value` fails to fit `schema`, in one line; `undefined` when it fits. */
export function findMismatch(schema: JsonSchema, value: unknown): string | undefined {
  // The validator writes to the schema it is given.
  const validator = validators.get(schema) ?? new Validator(structuredClone(schema), '2019-09');
  validators.set(schema, validator);
  const { valid, errors } = validator.validate(value);
  if (valid) return undefined;
  const exact = errors.filter((error) => !SUMMARIES.has(error.keyword));
  const [first] = exact.length > 0 ? exact : errors;
  const place = first?.instanceLocation.slice(2);
  return place ? `${place}: ${first?.error}` : first?.error;
}
