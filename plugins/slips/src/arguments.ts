import { findMismatch, type JsonSchema } from '@troupejs/core';
import { isObject } from '@troupejs/kit/tools';
import { soleMatch } from './names.ts';

const WRAPPERS = ['arguments', 'parameters', 'input', 'args'];

/** The arguments as the schema wants them, if they have such a reading. */
export function fitArguments(input: unknown, schema: JsonSchema): unknown {
  const [key = '', ...others] = isObject(input) ? Object.keys(input) : [];
  const isWrapped = isObject(input) && others.length === 0 && WRAPPERS.includes(key) && !(key in propertiesOf(schema));
  const fitted = fit(isWrapped ? input[key] : input, { type: 'object', ...schema });
  return findMismatch(schema, fitted) === undefined ? fitted : undefined;
}

/** A value is changed only where the schema rules out what was written. */
function fit(value: unknown, schema: unknown): unknown {
  if (!isObject(schema)) return value;
  const branches = [schema.anyOf, schema.oneOf].flat().filter(isObject);
  const shapes = branches.length > 0 && schema.type === undefined ? branches : [schema];
  const shapeOf = (each: unknown): JsonSchema | undefined => shapes.find((shape) => admits(shape, each));
  const read = [value, ...readingsOf(value)].find((each) => shapeOf(each) !== undefined);
  const shape = shapeOf(read);
  if (read === undefined || !shape) return value;
  if (Array.isArray(read)) return read.map((item) => fit(item, shape.items));
  if (isObject(read)) return fitObject(read, shape);
  const choices = Array.isArray(shape.enum) ? shape.enum.filter((choice) => typeof choice === 'string') : [];
  return typeof read === 'string' ? (soleMatch(read, choices) ?? read) : read;
}

function fitObject(object: Readonly<Record<string, unknown>>, schema: JsonSchema): object {
  const properties = propertiesOf(schema);
  const unused = Object.keys(properties).filter((name) => !(name in object));
  const entries = Object.entries(object).flatMap(([written, value]): [string, unknown][] => {
    const name = written in properties ? written : (soleMatch(written, unused) ?? written);
    const property = properties[name];
    const isLeftOut = value === null && isObject(property) && !admits(property, null);
    return isLeftOut ? [] : [[name, fit(value, property)]];
  });
  // Two spellings of one name leave it open which is meant.
  return new Set(entries.map(([name]) => name)).size === entries.length ? Object.fromEntries(entries) : object;
}

function readingsOf(value: unknown): unknown[] {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? [String(value), [value]] : [[value]];
  if (typeof value !== 'string') return isObject(value) ? [[value]] : [];
  try {
    const parsed: unknown = JSON.parse(/^\s*(true|false)\s*$/i.test(value) ? value.toLowerCase() : value);
    const losesDigits = Number.isInteger(parsed) && !Number.isSafeInteger(parsed);
    return losesDigits ? [] : [parsed];
  } catch {
    // Text that may be a list in some other notation is not taken for one item.
    return /^$|[,\n[]/.test(value) ? [] : [[value]];
  }
}

function admits({ type }: JsonSchema, value: unknown): boolean {
  const kind = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  const types = [type].flat();
  return type === undefined || types.includes(kind) || (types.includes('integer') && Number.isInteger(value));
}

function propertiesOf({ properties }: JsonSchema): Readonly<Record<string, unknown>> {
  return isObject(properties) ? properties : {};
}

/** `{"path": string, "limit"?: integer}` */
export function signatureOf(schema: unknown): string {
  if (!isObject(schema)) return 'any';
  const { type = 'any', required, items } = schema;
  const choices = Array.isArray(schema.enum) ? schema.enum.map((choice) => JSON.stringify(choice)) : undefined;
  const branches = [schema.anyOf, schema.oneOf].flat().filter(isObject).map(signatureOf);
  if (choices ?? (branches.length > 0 && !schema.properties)) return (choices ?? branches).join(' | ');
  if (type === 'array') return `[${signatureOf(items)}, …]`;
  if (!schema.properties) return [type].flat().join(' | ');
  const fields = Object.entries(propertiesOf(schema)).map(
    ([name, each]) => `"${name}"${[required].flat().includes(name) ? '' : '?'}: ${signatureOf(each)}`,
  );
  return `{${fields.join(', ')}}`;
}
