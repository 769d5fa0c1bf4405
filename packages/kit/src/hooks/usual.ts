import type { Run } from '@troupejs/core';
import { sessionStoreSlot, type Hook, type HookAnswer, type HookOutput, type Occasion } from '../contracts/index.ts';
import { types } from '../formats/index.ts';
import { textOf } from '../text/index.ts';
import { pathIn, withinTime } from '../tools/index.ts';

// Most formats took their hooks' input and output from one another, and differ only in a few keys.

const MATCH_MS = 1_000;

/** What a matcher is usually about. `undefined` for an occasion that every matcher fits. */
export function subjectOf(occasion: Occasion, run: Run): string | undefined {
  if ('call' in occasion) return occasion.call.name;
  if (occasion.moment === 'session-start') return occasion.source;
  if (occasion.moment === 'before-summary') return occasion.trigger;
  return occasion.moment === 'child-start' || occasion.moment === 'child-stop' ? run.agent.name : undefined;
}

/** The matcher as a regular expression that may fit any part of the subject. */
export function fitsPattern(matcher: string, subject: string | undefined): boolean {
  if (matcher === '' || subject === undefined) return true;
  const problem = `The hook matcher ${matcher} takes too long. Simplify it.`;
  return withinTime(MATCH_MS, problem, () => new RegExp(matcher).test(subject));
}

/** The same, except that plain names with `|` or `,` between them must fit whole. */
export function fitsNames(matcher: string, subject: string | undefined): boolean {
  if (subject === undefined || !/^[\w\s|,-]+$/.test(matcher)) return fitsPattern(matcher, subject);
  return matcher.split(/[|,]/).some((name) => name.trim().toLowerCase() === subject.toLowerCase());
}

/** Empty while the sessions plugin is off. */
export function transcriptOf({ root, services }: Run): string {
  return services.find(sessionStoreSlot)?.pathOf?.(root.conversation.id) ?? '';
}

export function usualInput(hook: Hook, occasion: Occasion, run: Run): Record<string, unknown> {
  const command = 'call' in occasion ? occasion.call.real.effects.find((each) => each.type === 'execute') : undefined;
  return {
    session_id: run.root.conversation.id,
    transcript_path: transcriptOf(run),
    cwd: pathIn(run, command?.cwd ?? '.'),
    hook_event_name: hook.event,
    ...('call' in occasion && {
      tool_name: occasion.call.name,
      tool_input: occasion.call.input,
      tool_use_id: occasion.call.id,
    }),
    ...particularsOf(occasion),
  };
}

function particularsOf(occasion: Occasion): object {
  switch (occasion.moment) {
    case 'session-start':
      return { source: occasion.source };
    case 'prompt':
      return { prompt: occasion.prompt };
    case 'after-call':
      return { tool_response: textOf(occasion.result) };
    case 'call-failed':
      return { error: textOf(occasion.result), is_interrupt: false };
    case 'stop':
    case 'child-stop':
      return { stop_hook_active: occasion.repeats > 0, last_assistant_message: occasion.answer };
    case 'before-summary':
      return { trigger: occasion.trigger, custom_instructions: occasion.focus };
    case 'notification':
      return { message: occasion.message };
    case 'session-end':
      return { reason: 'other' };
    default:
      return {};
  }
}

/** It never gives `allow`: in most formats that is only how a guard says that it has no objection. */
export function usualAnswer({ json }: HookOutput): HookAnswer {
  const specific = types.map.read(json.hookSpecificOutput) ?? {};
  const said = types.text.read(specific.permissionDecision ?? json.permissionDecision ?? json.decision)?.toLowerCase();
  return {
    decision: said === 'deny' || said === 'block' ? 'deny' : said === 'ask' ? 'ask' : undefined,
    reason: types.text.read(specific.permissionDecisionReason ?? json.permissionDecisionReason ?? json.reason),
    input: types.map.read(specific.updatedInput),
    context: types.text.read(specific.additionalContext ?? json.additionalContext),
    notice: types.text.read(json.systemMessage),
    halt: json.continue === false ? (types.text.read(json.stopReason) ?? 'it gave no reason.') : undefined,
  };
}
