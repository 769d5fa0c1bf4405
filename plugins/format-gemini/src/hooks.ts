import type { Hook, HookDialect } from '@troupejs/kit/contracts';
import { types, type Field, type FormatReader } from '@troupejs/kit/formats';
import { fitsPattern, readHooks, subjectOf, usualAnswer, usualInput, type HookSyntax } from '@troupejs/kit/hooks';
import { textOf } from '@troupejs/kit/text';

const TIMEOUT_MS = 60_000;

const SYNTAX: HookSyntax = {
  format: 'gemini',
  events: {
    SessionStart: 'session-start',
    BeforeAgent: 'prompt',
    BeforeTool: 'before-call',
    AfterTool: 'after-call',
    AfterAgent: 'stop',
    PreCompress: 'before-summary',
    Notification: 'notification',
    SessionEnd: 'session-end',
  },
  lostGuards: ['BeforeModel', 'AfterModel', 'BeforeToolSelection'],
  alsoAfterFailures: true,
  switches: ['enabled', 'disabled', 'notifications'],
  details: (entry) => ({ timeoutSeconds: (entry.get('timeout').lenient(types.positive) ?? TIMEOUT_MS) / 1000 }),
};

/** Only the user's own settings can switch hooks off. */
export function readGeminiHooks(settings: readonly Field[], reader: FormatReader): Hook[] {
  const switches = settings
    .filter(({ place }) => place.scope === 'user')
    .map((file) => file.get('hooksConfig').get('enabled'));
  if (switches.some(({ value }) => value === false)) return [];
  return settings.toReversed().flatMap((file) => readHooks(file.get('hooks'), reader, SYNTAX));
}

export const dialect: Omit<HookDialect, 'format'> = {
  hidesResults: true,
  isAbout({ matcher }, occasion, run) {
    const mcp = 'call' in occasion ? occasion.call.real.tool.mcp : undefined;
    // Its pages have spelled an MCP tool in both ways.
    const subjects = [subjectOf(occasion, run), ...(mcp ? [`mcp__${mcp.server}__${mcp.tool}`] : [])];
    return subjects.some((subject) => fitsPattern(matcher, subject));
  },
  input(hook, occasion, run) {
    const text = 'result' in occasion ? textOf(occasion.result) : '';
    const error = occasion.moment === 'call-failed' ? { message: text } : undefined;
    return {
      ...usualInput(hook, occasion, run),
      timestamp: new Date().toISOString(),
      ...('result' in occasion && { tool_response: { llmContent: text, returnDisplay: text, error } }),
      ...('answer' in occasion && {
        prompt: textOf({ content: run.request.prompt }),
        prompt_response: occasion.answer,
      }),
      ...(occasion.moment === 'notification' && { notification_type: 'ToolPermission', details: {} }),
    };
  },
  variables({ services: { environment }, root, cwd }) {
    const { projectRoot } = environment;
    const session = { GEMINI_SESSION_ID: root.conversation.id, GEMINI_CWD: cwd };
    return { ...session, GEMINI_PROJECT_DIR: projectRoot, CLAUDE_PROJECT_DIR: projectRoot };
  },
  answer(output, occasion) {
    const changed = types.map.read(types.map.read(output.json.hookSpecificOutput)?.tool_input);
    const usual = usualAnswer(output);
    const input = changed && 'call' in occasion ? { ...occasion.call.input, ...changed } : undefined;
    return { ...usual, input, notice: usual.notice ?? (output.text || undefined) };
  },
};
