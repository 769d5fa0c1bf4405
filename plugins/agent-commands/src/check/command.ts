import { relative } from 'node:path';
import type { Diagnostic, Runtime } from '@troupejs/core';
import { printer, readEverything, type CommandContext } from '@troupejs/kit/contracts';
import { oneLine, painter, plural } from '@troupejs/kit/text';
import { placeOf, withShortPath } from '../places.ts';
import { looksReadOnly } from './read-only.ts';

export async function check(context: CommandContext): Promise<number> {
  const { runtime, terminal, flags } = context;
  const { environment } = runtime;
  const { checked, diagnostics } = await findProblems(runtime);
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const warnings = diagnostics.length - errors;
  const shown = diagnostics.map((each) => withShortPath(each, environment));
  const summary = `${plural(checked, 'agent')} checked: ${plural(errors, 'error')}, ${plural(warnings, 'warning')}.`;

  const print = printer(context);
  const paint = painter(terminal.stdout, environment.env);
  const asText = ({ severity, code, message, ...place }: Diagnostic): string => {
    const label = paint(severity === 'error' ? 'red' : 'yellow', severity);
    const parts = [oneLine(placeOf(place), Infinity), label, oneLine(message, Infinity)];
    return `${parts.filter(Boolean).join(': ')} ${paint('dim', `[${oneLine(code)}]`)}`;
  };
  if (flags.json || flags.output === 'json') print.json({ checked, errors, warnings, diagnostics: shown });
  else if (flags.output === 'github')
    print.text([...diagnostics.map((each) => annotation(each, environment.projectRoot)), summary].join('\n'));
  else print.styled([...shown.map(asText), summary].join('\n'));
  return errors > 0 || (flags.strict && warnings > 0) ? 1 : 0;
}

async function findProblems(runtime: Runtime): Promise<{ checked: number; diagnostics: Diagnostic[] }> {
  const { catalog, diagnostics: found } = await readEverything(runtime);
  const written = catalog.entries.filter(({ agent }) => agent.source.scope !== 'builtin');
  const all = [
    ...found,
    ...written.flatMap(({ status, agent }) => (status === 'loaded' ? looksReadOnly(agent, catalog, runtime) : [])),
  ];
  const diagnostics = all.sort((a, b) => (a.path ?? '').localeCompare(b.path ?? '') || (a.line ?? 0) - (b.line ?? 0));
  return { checked: written.length, diagnostics };
}

/** A workflow command of GitHub Actions, in which a line break, and in a property `:` and `,`, would be syntax. */
function annotation({ severity, code, message, path, line }: Diagnostic, root: string): string {
  const escape = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  const properties = Object.entries({ file: path && relative(root, path), line, title: code })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escape(String(value), /[%\r\n:,]/g)}`);
  return `::${severity} ${properties.join(',')}::${escape(message, /[%\r\n]/g)}`;
}
