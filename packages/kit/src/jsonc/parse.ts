import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { isMap, listNode, mapNode, MAX_DEPTH, UnsafeData, type DataNode } from '../frontmatter/data-node.ts';

export interface ParsedJson {
  /** After a problem, as much as could be read. */
  readonly data?: DataNode;
  readonly problem?: { readonly reason: string; readonly line?: number };
}

/** Reads a JSON object. Unless `strict`, it may have comments and trailing commas, and may be blank. */
export function parseJson(text: string, strict: boolean): ParsedJson {
  const lineAt = lineCounter(text);
  const errors: ParseError[] = [];
  try {
    const options = { disallowComments: strict, allowTrailingComma: !strict, allowEmptyContent: !strict };
    const tree = parseTree(text, errors, options);
    const data = tree ? convert(tree, lineAt, 0) : mapNode(new Map());
    const [first] = errors;
    if (!first) return isMap(data.value) ? { data } : { problem: { reason: 'it must be one object, in braces' } };
    const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    return { data, problem: { reason: reason.toLowerCase(), line: lineCounter(text)(first.offset) } };
  } catch (error) {
    return { problem: { reason: error instanceof UnsafeData ? error.message : TOO_DEEP } };
  }
}

const TOO_DEEP = `it is nested more than ${MAX_DEPTH} levels deep`;

function convert(node: Node, lineAt: (offset: number) => number, depth: number, line = lineAt(node.offset)): DataNode {
  if (depth > MAX_DEPTH) throw new UnsafeData(TOO_DEEP);
  const parts = node.children ?? [];
  if (node.type === 'array')
    return listNode(
      parts.map((item) => convert(item, lineAt, depth + 1)),
      line,
    );
  if (node.type !== 'object') return { value: node.value, line };
  const children = new Map<string, DataNode>();
  for (const { children: [key, value] = [], offset } of parts) {
    const name = String(key?.value);
    if (value)
      children.set(name, { ...convert(value, lineAt, depth + 1, lineAt(offset)), repeated: children.has(name) });
  }
  return mapNode(children, line);
}

/** Must be asked for offsets in rising order. */
function lineCounter(text: string): (offset: number) => number {
  let [line, position] = [1, 0];
  return (offset) => {
    for (; position < offset; position++) if (text[position] === '\n') line++;
    return line;
  };
}
