import { printer, type CommandContext } from '@troupejs/kit/contracts';
import { oneLine, painter, plainText, type Paint } from '@troupejs/kit/text';
import { placeOf } from '../places.ts';
import { explanationOf, type Explanation, type Traced } from './explanation.ts';

const LABEL_WIDTH = 14;

export async function explain(context: CommandContext): Promise<number> {
  const { runtime, terminal, args, flags } = context;
  const catalog = await runtime.agents.load();
  const explanation = await explanationOf(catalog.find(args[0]), catalog, runtime);
  const print = printer(context);
  if (flags.json) return print.json(explanation);
  return print.styled(render(explanation, painter(terminal.stdout, runtime.environment.env)).join('\n'));
}

function render(explanation: Explanation, paint: Paint): string[] {
  const { id, description, dialect, source, can, model, prompt } = explanation;
  const row = (label: string, text: string): string => paint('bold', label.padEnd(LABEL_WIDTH)) + text;
  const rows = (label: string, values: readonly Traced[], none?: string): string[] => {
    if (values.length === 0) return none === undefined ? [] : [row(label, none)];
    return values.map(({ value, origin }, index) => {
      const place = paint('dim', `← ${oneLine(placeOf(origin), Infinity)}`);
      return row(index === 0 ? label : '', `${oneLine(value, Infinity)}  ${place}`);
    });
  };
  const modelText = `${model.value} → ${model.resolved ?? 'not available here'}`;
  return [
    `${paint('bold', oneLine(id))} ${paint('dim', oneLine([source.scope, dialect, placeOf(source)].filter(Boolean).join(' · '), Infinity))}`,
    ...(description ? [oneLine(description, 400)] : []),
    ...(explanation.blocked ? [paint('red', `It cannot start: ${oneLine(explanation.blocked, 400)}`)] : []),
    '',
    row('Can', can.join(', ') || 'nothing but answer'),
    ...rows('Tools', byOrigin(explanation.tools), 'none'),
    ...rows('Rules', explanation.rules),
    ...rows('Approval', [explanation.permissionMode]),
    ...rows('Model', [{ ...model, value: modelText }]),
    ...(model.problem?.split('\n') ?? []).map((line) => row('', paint('yellow', oneLine(line, 400)))),
    ...rows('Effort', [explanation.effort]),
    ...rows('Turns', [explanation.maxTurns]),
    ...rows('Mode', [explanation.mode]),
    ...rows('MCP servers', explanation.servers, 'none'),
    ...rows('Skills', byOrigin(explanation.skills)),
    ...rows('Hooks', explanation.automation),
    ...rows('Delegates to', explanation.delegates, 'nobody'),
    ...rows('No effect', explanation.ignored),
    ...prompt.flatMap(({ source: from, text }) => [
      '',
      paint('cyan', `── Prompt, from ${oneLine(from, 200)}`),
      plainText(text).trim(),
    ]),
  ];
}

/** Values that come from the same place share a line. */
function byOrigin(values: readonly Traced[]): Traced[] {
  const groups = new Map<string, Traced>();
  for (const { value, origin } of values) {
    const earlier = groups.get(placeOf(origin));
    groups.set(placeOf(origin), { origin, value: earlier ? `${earlier.value}, ${value}` : value });
  }
  return [...groups.values()];
}
