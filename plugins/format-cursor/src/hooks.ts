import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Hook, HookDialect, HookMoment, Occasion, SpokenCall } from '@troupejs/kit/contracts';
import { types, type Field, type FormatReader } from '@troupejs/kit/formats';
import { fitsPattern, readHooks, subjectOf, usualAnswer, usualInput } from '@troupejs/kit/hooks';
import { textOf } from '@troupejs/kit/text';

const TIMEOUT_SECONDS = 60;
const LARGEST_CONTENT = 1024 * 1024;

const EVENTS: Readonly<Record<string, HookMoment>> = {
  sessionStart: 'session-start',
  beforeSubmitPrompt: 'prompt',
  preToolUse: 'before-call',
  beforeShellExecution: 'before-call',
  beforeMCPExecution: 'before-call',
  beforeReadFile: 'before-call',
  subagentStart: 'before-call',
  postToolUse: 'after-call',
  afterShellExecution: 'after-call',
  afterMCPExecution: 'after-call',
  afterFileEdit: 'after-call',
  postToolUseFailure: 'call-failed',
  subagentStop: 'child-stop',
  stop: 'stop',
  preCompact: 'before-summary',
  sessionEnd: 'session-end',
};

/** The events that are about one kind of call, with the tools that they see. `MCP` stands for every server's. */
const TOOLS_OF: Readonly<Record<string, readonly string[]>> = {
  beforeShellExecution: ['Shell'],
  afterShellExecution: ['Shell'],
  beforeMCPExecution: ['MCP'],
  afterMCPExecution: ['MCP'],
  beforeReadFile: ['Read'],
  afterFileEdit: ['Write'],
  subagentStart: ['Task'],
};

/** A project's hooks run in the project, and the user's in the folder of their file. */
export function readCursorHooks(file: Field, reader: FormatReader): Hook[] {
  const { path, scope } = file.place;
  const folder = scope === 'project' ? dirname(dirname(path)) : dirname(path);
  return readHooks(file.get('hooks'), reader, {
    format: 'cursor',
    events: EVENTS,
    details: (entry) => ({
      timeoutSeconds: entry.get('timeout').lenient(types.positive) ?? TIMEOUT_SECONDS,
      failsClosed: entry.get('failClosed').lenient(types.flag),
      cwd: folder === reader.environment.cwd ? undefined : folder,
    }),
  });
}

export const dialect: Omit<HookDialect, 'format'> = {
  isAbout({ event, matcher }, occasion, run) {
    if (!('call' in occasion))
      return fitsPattern(matcher, occasion.moment === 'child-stop' ? subjectOf(occasion, run) : undefined);
    const { call } = occasion;
    const name = nameOf(call);
    if (TOOLS_OF[event]?.includes(name.split(':')[0] ?? '') === false) return false;
    if (event.endsWith('ShellExecution')) return fitsPattern(matcher, String(call.input.command));
    if (event === 'subagentStart') return fitsPattern(matcher, types.text.read(call.input.subagent_type));
    return fitsPattern(matcher, name) || fitsPattern(matcher, call.name);
  },
  input: (hook, occasion, run) => ({
    ...usualInput(hook, occasion, run),
    conversation_id: run.root.conversation.id,
    generation_id: run.id,
    model: run.model.id,
    workspace_roots: [run.services.environment.projectRoot],
    ...('call' in occasion && aboutCall(hook, occasion)),
    ...('answer' in occasion && {
      status: 'completed',
      loop_count: occasion.repeats,
      subagent_type: run.parent && run.agent.name,
    }),
  }),
  variables: ({ services: { environment } }) => ({
    CURSOR_PROJECT_DIR: environment.projectRoot,
    CLAUDE_PROJECT_DIR: environment.projectRoot,
  }),
  answer(output, occasion) {
    const { json } = output;
    const text = (...keys: string[]): string | undefined => keys.map((key) => types.text.read(json[key])).find(Boolean);
    const usual = { ...usualAnswer(output), halt: undefined };
    const followUp = 'answer' in occasion ? text('followup_message') : undefined;
    const isRefused = followUp !== undefined || (occasion.moment === 'prompt' && json.continue === false);
    return {
      ...usual,
      decision: isRefused ? 'deny' : (types.oneOf('deny', 'ask').read(json.permission) ?? usual.decision),
      reason: followUp ?? text('agent_message', 'agentMessage', 'user_message', 'userMessage') ?? usual.reason,
      input: types.map.read(json.updated_input) ?? usual.input,
      context: text('additional_context') ?? usual.context,
    };
  },
};

/** Its hooks know every change to a file as `Write`. */
function nameOf({ name, real: { tool } }: SpokenCall): string {
  if (tool.mcp) return `MCP:${tool.mcp.tool}`;
  return name === 'StrReplace' ? 'Write' : name;
}

function aboutCall({ event }: Hook, occasion: Extract<Occasion, { call: unknown }>): object {
  const { call } = occasion;
  const { path, command, contents, old_string = '', new_string = contents, prompt, subagent_type } = call.input;
  const output = 'result' in occasion ? textOf(occasion.result) : undefined;
  if (event.endsWith('ShellExecution')) return { command, output };
  if (event.endsWith('MCPExecution')) {
    return {
      tool_name: call.real.tool.mcp?.tool,
      tool_input: JSON.stringify(call.input),
      result_json: JSON.stringify(output),
    };
  }
  if (event === 'beforeReadFile') return { file_path: path, content: contentOf(String(path)), attachments: [] };
  if (event === 'afterFileEdit') return { file_path: path, edits: [{ old_string, new_string }] };
  if (event === 'subagentStart') return { subagent_type, task: prompt };
  const input = path === undefined ? call.input : { ...call.input, file_path: path, content: contents };
  return {
    tool_name: nameOf(call),
    tool_input: input,
    tool_output: output,
    error_message: occasion.moment === 'call-failed' ? output : undefined,
  };
}

function contentOf(path: string): string {
  const found = statSync(path, { throwIfNoEntry: false });
  return found?.isFile() && found.size <= LARGEST_CONTENT ? readFileSync(path, 'utf8') : '';
}
