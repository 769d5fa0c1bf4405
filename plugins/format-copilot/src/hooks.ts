import { resolve } from 'node:path';
import type { Hook, HookDialect, HookMoment, Occasion } from '@troupejs/kit/contracts';
import { alias, types, type Field, type FormatReader } from '@troupejs/kit/formats';
import { fitsNames, readHooks, subjectOf, transcriptOf, usualAnswer, usualInput } from '@troupejs/kit/hooks';
import { textOf } from '@troupejs/kit/text';

const TIMEOUT_SECONDS = 30;

/** In lower case as the command line and GitHub write them, and capitalised as VS Code does. */
const EVENTS: Readonly<Record<string, HookMoment>> = {
  sessionStart: 'session-start',
  userPromptSubmitted: 'prompt',
  preToolUse: 'before-call',
  postToolUse: 'after-call',
  subagentStart: 'child-start',
  subagentStop: 'child-stop',
  agentStop: 'stop',
  preCompact: 'before-summary',
  sessionEnd: 'session-end',
  SessionStart: 'session-start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before-call',
  PostToolUse: 'after-call',
  SubagentStart: 'child-start',
  SubagentStop: 'child-stop',
  Stop: 'stop',
  PreCompact: 'before-summary',
};

export function readCopilotHooks(field: Field, reader: FormatReader): Hook[] {
  return readHooks(field, reader, {
    format: 'copilot',
    events: EVENTS,
    lostGuards: ['permissionRequest'],
    alsoAfterFailures: true,
    commandKeys: [process.platform === 'darwin' ? 'osx' : 'linux', 'bash', 'command'],
    details(entry, moment) {
      const folder = resolve(reader.environment.projectRoot, entry.get('cwd').strict(types.text) ?? '.');
      return {
        timeoutSeconds: entry.get('timeoutSec', 'timeout').lenient(types.positive) ?? TIMEOUT_SECONDS,
        failsClosed: moment === 'before-call',
        cwd: folder === reader.environment.cwd ? undefined : folder,
        env: entry.get('env').strict(types.textMap),
      };
    },
  });
}

export const dialect: Omit<HookDialect, 'format'> = {
  /** The tools of the command line, which its reference for hooks names. */
  vocabulary: {
    mcpName: '{server}-{tool}',
    aliases: [
      alias('bash', 'shell', { command: 'command' }),
      alias('view', 'read', { path: 'path' }),
      alias('create', 'write', { path: 'path', file_text: 'content' }),
      alias('edit', 'edit', { path: 'path', old_str: 'old_string', new_str: 'new_string' }),
      alias('grep', 'grep', { pattern: 'pattern', path: 'path', glob: 'glob' }),
      alias('glob', 'glob', { pattern: 'pattern', path: 'path' }),
      alias('web_fetch', 'web_fetch', { url: 'url' }),
      alias('task', 'delegate', { agent_type: 'agent', prompt: 'prompt' }),
    ],
  },
  isAbout: ({ matcher }, occasion, run) => fitsNames(matcher, subjectOf(occasion, run)),
  input(hook, occasion, run) {
    const usual = usualInput(hook, occasion, run);
    const session = { sessionId: run.root.conversation.id, transcriptPath: transcriptOf(run) };
    if (/^[A-Z]/.test(hook.event))
      return { ...usual, ...session, hookEventName: hook.event, timestamp: new Date().toISOString() };
    return {
      ...session,
      timestamp: Date.now(),
      cwd: usual.cwd,
      agentName: run.parent && run.agent.name,
      ...particularsOf(occasion),
    };
  },
  variables: () => ({}),
  answer: (output) => ({
    ...usualAnswer(output),
    input: usualAnswer(output).input ?? types.map.read(output.json.modifiedArgs),
  }),
};

function particularsOf(occasion: Occasion): object {
  if ('call' in occasion) {
    const resultType = occasion.moment === 'call-failed' ? 'failure' : 'success';
    const toolResult = 'result' in occasion ? { resultType, textResultForLlm: textOf(occasion.result) } : undefined;
    return { toolName: occasion.call.name, toolArgs: JSON.stringify(occasion.call.input), toolResult };
  }
  if (occasion.moment === 'session-start') return { source: occasion.source === 'startup' ? 'new' : 'resume' };
  if (occasion.moment === 'prompt') return { prompt: occasion.prompt };
  if (occasion.moment === 'before-summary') return { trigger: occasion.trigger, customInstructions: occasion.focus };
  if (occasion.moment === 'session-end') return { reason: 'complete' };
  return 'answer' in occasion ? { stopReason: 'end_turn' } : {};
}
