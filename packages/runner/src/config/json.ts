import { getNodeValue, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';

/** JSON as people type it, with comments and trailing commas. */
export function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return tree && getNodeValue(tree);
  const line = text.slice(0, first.offset).split('\n').length;
  const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  throw new Error(`It is not valid JSON at line ${line} (${reason.toLowerCase()}). Correct it.`);
}
