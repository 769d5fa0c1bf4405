/** A value of a YAML or JSON file, with what plain data forgets: its line, and the order in which keys were written. */
export interface DataNode {
  readonly value: unknown;
  /** From 1. For an entry of a map, the line of its key. */
  readonly line?: number;
  /** The entries of a map, or the items of a list under their indexes. */
  readonly children?: ReadonlyMap<string, DataNode>;
  /** Its key was given more than once, and this is the last. */
  readonly repeated?: boolean;
}

/** Data that is refused outright, where a mere slip of syntax would be mended. */
export class UnsafeData extends Error {}

export const MAX_DEPTH = 32;

export function isMap(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function mapNode(children: ReadonlyMap<string, DataNode>, line?: number): DataNode {
  if (children.has('__proto__')) throw new UnsafeData('it has the key "__proto__". Remove that key');
  const value: Record<string, unknown> = {};
  children.forEach((child, key) => (value[key] = child.value));
  return { value, line, children };
}

export function listNode(items: readonly DataNode[], line?: number): DataNode {
  const children = new Map(items.map((item, index) => [String(index), item]));
  return { value: items.map((item) => item.value), line, children };
}

/** The same data, with each text in it rewritten, keys included. */
export function rewriteText(node: DataNode, rewrite: (text: string) => string): DataNode {
  const { value, children, line } = node;
  if (!children) return typeof value === 'string' ? { ...node, value: rewrite(value) } : node;
  const entries = [...children].map(([key, child]) => [rewrite(key), rewriteText(child, rewrite)] as const);
  const items = entries.map(([, child]) => child);
  return { ...node, ...(Array.isArray(value) ? listNode(items, line) : mapNode(new Map(entries), line)) };
}

const MAX_VALUES = 10_000;

/** Plain data as nodes. `linesOf` gives the keys of a map or list as they were written, each with its line. */
export function toNode(data: unknown, linesOf?: (value: object) => ReadonlyMap<string, number> | undefined): DataNode {
  let values = 0;
  const convert = (value: unknown, depth: number, line?: number): DataNode => {
    if (++values > MAX_VALUES || depth > MAX_DEPTH) {
      const limits = `${MAX_VALUES} values or ${MAX_DEPTH} levels`;
      throw new UnsafeData(`it expands to more than ${limits}. Write it out, without nested aliases`);
    }
    if (typeof value !== 'object' || value === null) return { value, line };
    const lines = linesOf?.(value) ?? new Map<string, number>();
    const child = (key: string): DataNode => convert(Reflect.get(value, key), depth + 1, lines.get(key) ?? line);
    if (Array.isArray(value)) return listNode(Object.keys(value).map(child), line);
    const keys = [...Object.keys(value).filter((key) => !lines.has(key)), ...lines.keys()];
    return mapNode(new Map(keys.map((key) => [key, child(key)])), line);
  };
  return convert(data, 0);
}
