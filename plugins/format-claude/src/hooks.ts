import type { Run } from '@troupejs/core';
import { effectiveMode, type Hook, type HookDialect, type Occasion } from '@troupejs/kit/contracts';
import { types, type Field, type FormatReader, type ToolNames } from '@troupejs/kit/formats';
import { fitsNames, readHooks, subjectOf, usualAnswer, usualInput, type HookSyntax } from '@troupejs/kit/hooks';
import { shellQuote } from '@troupejs/kit/process';
import { textOf } from '@troupejs/kit/text';
import { parseEntry, permissionRules } from './entries.ts';
import { SYNONYMS } from './vocabulary.ts';

const EVENTS: HookSyntax['events'] = {
  SessionStart: 'session-start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before-call',
  PermissionRequest: 'approval',
  PostToolUse: 'after-call',
  PostToolUseFailure: 'call-failed',
  SubagentStart: 'child-start',
  SubagentStop: 'child-stop',
  Stop: 'stop',
  PreCompact: 'before-summary',
  Notification: 'notification',
  SessionEnd: 'session-end',
};

const FOLDER_VARIABLE = /\$\{CLAUDE_(PROJECT_DIR|PLUGIN_ROOT)\}/g;
const COMMAND_SECONDS = 600;
/** For a hook that asks a model, or that somebody is waiting on in order to leave. */
const SHORT_SECONDS = 30;
const PROMPT_FOR_APPROVAL = 'permission_prompt';

/** `pluginRoot` is the folder of the plugin that the hooks came with. */
export function readClaudeHooks(field: Field, reader: FormatReader, names: ToolNames, pluginRoot?: string): Hook[] {
  return readHooks(field, reader, {
    format: 'claude',
    events: EVENTS,
    lostGuards: ['UserPromptExpansion', 'PostToolBatch', 'ConfigChange', 'TaskCreated', 'TaskCompleted'],
    commandLine,
    details(entry, moment) {
      const isShort = moment === 'session-end' || entry.get('type').value === 'prompt';
      return {
        timeoutSeconds: entry.get('timeout').lenient(types.positive) ?? (isShort ? SHORT_SECONDS : COMMAND_SECONDS),
        condition: readCondition(entry.get('if'), reader, names),
        inBackground: entry.get('async').lenient(types.flag),
        env: pluginRoot === undefined ? undefined : { CLAUDE_PLUGIN_ROOT: reader.locate(pluginRoot) },
      };
    },
  });
}

/** With `args`, the command is a program that gets those words as they are, but for the names of Claude Code's folders. */
function commandLine(command: string, entry: Field): string | undefined {
  if (!entry.get('args').exists) return command;
  const args = entry.get('args').strict(types.texts);
  return args && [command, ...args].map((word) => shellQuote(word).replace(FOLDER_VARIABLE, `'"$&"'`)).join(' ');
}

/** One that cannot be read is left out, so that a guard sees more and not less. */
function readCondition(field: Field, reader: FormatReader, names: ToolNames): Hook['condition'] {
  const text = field.lenient(types.text);
  if (text === undefined) return undefined;
  const rules = permissionRules(parseEntry(text, field, names), 'deny', reader.environment);
  if (rules.length > 0) return rules;
  field.warn('invalid-value', `"${text}" is no rule, so the hook runs for every call. Write one such as Bash(git *).`);
  return undefined;
}

export const dialect: Omit<HookDialect, 'format'> = {
  isAbout({ matcher }, occasion, run) {
    const subject = occasion.moment === 'notification' ? PROMPT_FOR_APPROVAL : subjectOf(occasion, run);
    const older = 'call' in occasion ? Object.keys(SYNONYMS).filter((name) => SYNONYMS[name] === subject) : [];
    const isListed = older.some((name) => matcher.split(/[|,]/).some((each) => each.trim() === name));
    return isListed || fitsNames(matcher, subject);
  },
  input: (hook, occasion, run) => ({
    ...usualInput(hook, occasion, run),
    permission_mode: modeName(run),
    ...(run.parent && { agent_id: run.conversation.id }),
    ...((run.parent || run.agent.source.scope !== 'builtin') && { agent_type: run.agent.name }),
    ...(occasion.moment === 'after-call' && { tool_response: responseOf(occasion) }),
    ...(occasion.moment === 'notification' && { notification_type: PROMPT_FOR_APPROVAL }),
    ...(occasion.moment === 'session-start' && { model: run.model.id }),
  }),
  variables: ({ services }) => ({ CLAUDECODE: '1', CLAUDE_PROJECT_DIR: services.environment.projectRoot }),
  answer(output, { moment }) {
    const usual = usualAnswer(output);
    const specific = types.map.read(output.json.hookSpecificOutput) ?? {};
    if (moment === 'session-start' || moment === 'prompt')
      return { ...usual, context: usual.context ?? (output.text || undefined) };
    if (moment === 'approval') {
      const { behavior, message, updatedInput, interrupt } = types.map.read(specific.decision) ?? {};
      const reason = types.text.read(message) ?? usual.reason;
      const halt = behavior === 'deny' && interrupt === true ? (reason ?? 'it refused a call.') : usual.halt;
      return {
        ...usual,
        decision: types.oneOf('allow', 'deny').read(behavior),
        reason,
        halt,
        input: types.map.read(updatedInput),
      };
    }
    const approves = specific.permissionDecision === 'allow' || output.json.decision === 'approve';
    return { ...usual, decision: usual.decision ?? (approves ? 'allow' : undefined) };
  },
};

function modeName(run: Run): string {
  const { mode, editsOnly, neverAsk } = effectiveMode(run);
  if (mode === 'ask') return neverAsk ? 'dontAsk' : 'default';
  if (mode === 'auto') return editsOnly ? 'acceptEdits' : 'auto';
  return mode === 'read-only' ? 'plan' : 'bypassPermissions';
}

/** The keys that hooks usually read. A command's two streams are one here. */
function responseOf({ call: { name, input }, result }: Extract<Occasion, { result: unknown }>): unknown {
  const text = textOf(result);
  if (name === 'Bash') return { stdout: text, stderr: '', interrupted: false };
  if (name === 'Read') return { type: 'text', file: { filePath: input.file_path, content: text } };
  return name === 'Write' || name === 'Edit' ? { filePath: input.file_path, success: true } : text;
}
