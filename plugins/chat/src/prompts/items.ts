import { visibleWidth } from '@earendil-works/pi-tui';
import type { Choice } from '@troupejs/kit/contracts';
import { fit, hang, pad, wrap } from '../terminal/layout.ts';
import type { Painter, Theme } from '../terminal/theme.ts';

export interface Item<Value extends string = string> extends Choice<Value> {
  readonly group?: string;
  readonly paint?: Painter;
  /** A second line. */
  readonly detail?: string;
  /** It shows only when the filter finds it. */
  readonly isFolded?: boolean;
  /** Besides its number, what may be typed to choose it. */
  readonly words?: readonly string[];
}

interface Layout {
  /** The index of the item that Enter would take, or -1. */
  readonly at: number;
  readonly width: number;
  readonly height: number;
  /** Nothing of a label or a hint is cut. */
  readonly wraps: boolean;
  markOf(item: Item, index: number): string;
}

/** The item that a text names by its number or by one of its words, or -1. The start of a sentence names none. */
export function itemMeant(items: readonly Item[], text: string): number {
  const word = text.trim().toLowerCase();
  return items.findIndex(({ words }, index) => word === String(index + 1) || words?.includes(word));
}

/** As many of the items as fit, around the chosen one. */
export function itemLines(items: readonly Item[], layout: Layout, theme: Theme): string[] {
  const { at, width, height, wraps } = layout;
  const labelOf = ({ label, value }: Item): string => theme.line(label ?? value, wraps ? 2000 : 300);
  const widest = items.reduce((most, item) => Math.max(most, item.hint ? visibleWidth(labelOf(item)) : 0), 0);
  const column = Math.min(widest, Math.floor(width * 0.55));
  // A list may be long, and no item takes less than a line.
  const first = Math.max(0, at - height);

  const rows = items.slice(first, at + height + 1).map((item, offset) => {
    const index = first + offset;
    const isAt = index === at;
    const own = labelOf(item);
    const label = item.hint && !(wraps && visibleWidth(own) > column) ? pad(own, column) : own;
    const painted = (item.paint ?? (isAt ? theme.cyan : String))(isAt ? theme.bold(label) : label);
    const lead = `  ${isAt ? theme.cyan('❯') : ' '} ${layout.markOf(item, index)}`;
    const text = item.hint ? `${painted}  ${theme.dim(theme.line(item.hint, 2000))}` : painted;
    const detail = item.detail ? [theme.dim(theme.line(item.detail))] : [];
    return [
      ...(item.group && item.group !== items[index - 1]?.group ? [`  ${theme.dim(theme.bold(item.group))}`] : []),
      ...(wraps ? wrap(lead, text, width) : hang(lead, [text, ...detail]).map((line) => fit(line, width))),
    ];
  });
  const lines = rows.flat();
  if (rows.length === items.length && lines.length <= height) return lines;
  const size = Math.max(1, height - 1);
  const end = rows.slice(0, Math.max(0, at) - first + 1).flat().length;
  const start = Math.max(0, Math.min(end - Math.ceil(size * 0.75), lines.length - size));
  return [...lines.slice(start, start + size), theme.dim(`    ${Math.max(0, at) + 1} of ${items.length}`)];
}
