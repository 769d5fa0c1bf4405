import { phases, type Conversation, type Message, type Middleware, type Run, type RunEvent } from '@troupejs/core';
import { chosenModeSlot, maskSecrets } from '@troupejs/kit/contracts';
import { oneLine, textOf } from '@troupejs/kit/text';
import { perConversation, perRun } from '@troupejs/kit/tools';
import { SessionLog } from './log.ts';
import { noteFolder } from './moves.ts';
import { sessionPath } from './place.ts';
import { FORMAT_VERSION, INLINE, MODE_CHANGE, type Step } from './records.ts';

interface RunState {
  /** As it was chosen, before any middleware put another in its place. */
  readonly agent: string;
  readonly scope: string;
  /** How long the history was before this run. */
  readonly earlierMessages: number;
  /** Calls whose results were written when the tool ended, and need not be when they join the history. */
  readonly answered: Set<string>;
  isOnRecord: boolean;
}

const logs = new WeakMap<Conversation, SessionLog>();
const states = new WeakMap<Run, RunState>();

export function keepLog(conversation: Conversation, log: SessionLog): SessionLog {
  logs.set(conversation, log);
  return log;
}

/** Writes each step of a whole tree to the file of its top-level conversation. */
export const recorder: Middleware = {
  name: 'session-log',
  order: phases.record,
  run(run, next) {
    const earlierMessages = run.conversation.messages.length;
    const { id: agent, source } = run.agent;
    states.set(run, {
      agent,
      scope: isInline(run) ? INLINE : source.scope,
      earlierMessages,
      answered: new Set(),
      isOnRecord: false,
    });
    return next();
  },
  event(event, run) {
    const state = states.get(run);
    const step = state && stepOf(event, state);
    if (!state || !step) return;
    const log = logs.get(run.root.conversation) ?? startLog(run.root);
    const place = { run: run.id, conversation: run.parent && run.conversation.id };
    if (!state.isOnRecord) log.write({ ...startOf(run, state), ...place });
    state.isOnRecord = true;
    noteMode(run.root, log);
    log.write({ ...step, ...place });
  },
};

const modeOnRecord = perRun(({ request }) => ({ mode: request.permissions?.mode }));

function noteMode(root: Run, log: SessionLog): void {
  const mode = root.services.find(chosenModeSlot)?.();
  if (mode === undefined || mode === modeOnRecord(root).mode) return;
  log.write({ type: 'custom', name: MODE_CHANGE, data: mode, run: root.id });
  modeOnRecord(root).mode = mode;
}

const lastChoice = perConversation(() => ({ wasInline: false }));

/** A message that names no agent goes to the last one, as that was given. */
function isInline({ parent, request, conversation }: Run): boolean {
  const last = lastChoice(conversation);
  if (request.agent !== undefined) last.wasInline = typeof request.agent === 'object';
  return !parent && last.wasInline;
}

function startLog({ conversation, services, request, id: run, root }: Run): SessionLog {
  const { environment } = services;
  const { agent, earlierMessages } = states.get(root) as RunState;
  const log = new SessionLog(sessionPath(conversation.id, environment), conversation.services, { isNew: true });
  conversation.onClose(() => log.close());
  const { prompt } = request;
  const title = oneLine(maskSecrets(services, textOf({ content: prompt })));
  const [id, created] = [conversation.id, new Date().toISOString()];
  const folder = noteFolder(environment);
  log.write({ type: 'session', version: FORMAT_VERSION, id, cwd: environment.cwd, folder, created, title, agent });
  for (const message of conversation.messages.slice(0, earlierMessages)) log.write({ type: 'message', message, run });
  return keepLog(conversation, log);
}

function startOf(run: Run, { agent, scope }: RunState): Step {
  const { model, onlyModel, effort, permissions, limits } = run.request;
  const origin = run.parent
    ? { parent: run.parent.id }
    : {
        options: { model, onlyModel, effort, permissions, limits },
        configRef: run.services.environment.revision?.name,
      };
  return { type: 'run', time: new Date().toISOString(), agent, scope, model: run.model.name, ...origin };
}

function stepOf(event: RunEvent, { answered }: RunState): Step | undefined {
  switch (event.type) {
    case 'message': {
      const { message } = event;
      return message.role === 'tool' && answered.delete(message.callId) ? undefined : { type: 'message', message };
    }
    case 'tool-start':
      return { type: 'call', callId: event.call.id };
    case 'tool-end': {
      if (event.by) return undefined;
      const [{ id, name }, { content, isError }] = [event.call, event.result];
      answered.add(id);
      return { type: 'message', message: { role: 'tool', callId: id, name, content, isError } satisfies Message };
    }
    case 'usage':
      return { type: 'usage', model: event.model, usage: event.usage, costUsd: event.costUsd };
    case 'custom':
      return { type: 'custom', name: event.name, data: event.data };
    case 'run-end': {
      const { children: _children, text: _text, ...receipt } = event.receipt;
      return { type: 'end', receipt };
    }
    default:
      return undefined;
  }
}
