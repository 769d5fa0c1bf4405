import type { FieldChange } from '@troupejs/kit/contracts';
import { parseFrontmatter, type FrontmatterKeys } from '@troupejs/kit/frontmatter';
import { lineEndOf, type Syntax } from './syntax.ts';
import { changeTree } from './tree.ts';
import { yaml } from './yaml.ts';

const FENCE = /^\s*-{3,}\s*$/;
const REMARK = /^\s*(#|$)/;

/** Markdown whose fields may not be valid YAML as a whole, and so are changed one at a time. */
export function frontmatter(keys: FrontmatterKeys): Syntax {
  return {
    read: (text) => parseFrontmatter(text, keys).data?.value,
    change: (text, change) => changeField(text, change, keys),
  };
}

function changeField(text: string, change: FieldChange, keys: FrontmatterKeys): string {
  const lineEnd = lineEndOf(text);
  const { data, bodyLine } = parseFrontmatter(text, keys);
  if (!data) return ['---', ...newField(change), '---', text].join(lineEnd);

  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const closing = lines.findLastIndex((line, index) => index < bodyLine - 1 && FENCE.test(line));
  const starts = [...(data.children?.values() ?? [])].map(({ line = 1 }) => line - 1);
  const first = data.children?.get(change.path[0] ?? '')?.line;
  if (first === undefined) {
    const margin = /^ */.exec(lines[starts[0] ?? closing] ?? '')?.[0] ?? '';
    return lines.toSpliced(closing, 0, ...newField(change).map((line) => margin + line + lineEnd)).join('');
  }

  const next = Math.min(closing, ...starts.filter((start) => start >= first));
  const last = lines.findLastIndex((line, index) => index < next && !REMARK.test(line));
  const field = lines.slice(first - 1, last + 1).join('');
  const changed = changeTree(field, change, yaml);
  return [...lines.slice(0, first - 1), changed, ...lines.slice(last + 1)].join('');
}

function newField(change: FieldChange): string[] {
  return yaml.writeEntry(change, 'block', '').split('\n');
}
