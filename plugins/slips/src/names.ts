import type { ToolSpec } from '@troupejs/core';

const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** The one of `names` that differs from `written` only in case, spaces, dashes and underscores. */
export function soleMatch(written: string, names: readonly string[]): string | undefined {
  if (names.includes(written)) return written;
  const [only, ...others] = names.filter((name) => fold(name) === fold(written));
  return others.length === 0 ? only : undefined;
}

/** The tool that a name can only mean. Models leak the namespace and the markers of their own templates into it. */
export function toolMeant(written: string, tools: readonly ToolSpec[]): ToolSpec | undefined {
  const names = tools.map(({ name }) => name);
  const name =
    soleMatch(written, names) ?? soleMatch(written.replace(/^(functions|default_api)[.:]|<\|.*/gs, ''), names);
  return tools.find((tool) => tool.name === name);
}
