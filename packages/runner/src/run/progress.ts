import type { Run, RunEvent } from '@troupejs/core';
import { describeCall, oneLine, plainText, textOf, type Paint } from '@troupejs/kit/text';

/** What went wrong or was refused: shown whatever the output format. */
export function problemLine(event: RunEvent, run: Run, paint: Paint): string | undefined {
  if (event.type === 'notice' && event.severity === 'warning')
    return paint('yellow', `warning: ${plainText(event.message)}`);
  if (event.type === 'retry') {
    return paint(
      'yellow',
      `warning: ${plainText(event.reason)} Trying again in ${(event.delayMs / 1000).toFixed(1)} s.`,
    );
  }
  if (event.type !== 'tool-end' || !event.denial) return undefined;
  const { call, denial } = event;
  return labelled(run, paint, paint('red', `✗ ${describeCall(call)} refused: ${oneLine(denial.reason, 400)}`));
}

/** What the agents are doing: shown beside a text answer. */
export function activityLine(event: RunEvent, run: Run, paint: Paint): string | undefined {
  switch (event.type) {
    case 'run-start':
      return `${'  '.repeat(run.depth)}${paint('bold', `▸ ${oneLine(event.agent)}`)} ${paint('dim', `on ${oneLine(event.model, 200)}`)}`;
    case 'notice':
      return labelled(run, paint, paint('dim', plainText(event.message)));
    case 'tool-start':
      return labelled(run, paint, `${paint('cyan', '●')} ${describeCall(event.call)}`);
    case 'tool-end':
      if (!event.result.isError) return undefined;
      return labelled(run, paint, paint('yellow', `! ${oneLine(event.call.name)}: ${oneLine(textOf(event.result))}`));
    case 'message': {
      const { message } = event;
      const isRemark = message.role === 'assistant' && message.content.some((part) => part.type === 'tool-call');
      const text = isRemark ? oneLine(textOf(message), 200) : '';
      return text ? labelled(run, paint, paint('dim', text)) : undefined;
    }
    default:
      return undefined;
  }
}

/** Children run side by side, so each of their lines says whose it is. */
function labelled(run: Run, paint: Paint, line: string): string {
  return '  '.repeat(run.depth + 1) + (run.parent ? paint('dim', `${oneLine(run.agent.name)}: `) : '') + line;
}
