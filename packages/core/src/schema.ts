import { validate } from '@cfworker/json-schema';
import type { JsonSchema } from './contract/index.ts';

/** These only announce that a more exact error follows. */
const SUMMARIES = new Set(['properties', 'items', '$ref', 'allOf', 'false']);

/** How `value` fails to fit `schema`, in one line; `undefined` when it fits. */
export function findMismatch(schema: JsonSchema, value: unknown): string | undefined {
  // The validator writes to the schema it is given.
  const { valid, errors } = validate(value, structuredClone(schema), '2019-09');
  if (valid) return undefined;
  const exact = errors.filter((error) => !SUMMARIES.has(error.keyword));
  const [first] = exact.length > 0 ? exact : errors;
  const place = first?.instanceLocation.slice(2);
  return place ? `${place}: ${first?.error}` : first?.error;
}
