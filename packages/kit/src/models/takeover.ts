import { ModelError, phases, slots, type Middleware, type Model, type Run } from '@troupejs/core';
import { perRun } from '../tools/per-conversation.ts';
import { isNews } from '../tools/warn-once.ts';
import { sendWithRetries } from './retry.ts';

/** The model that has taken over from a run's own. */
const successorIn = perRun((): { model?: Model } => ({}));

/** Says which model really runs, in a warning and in the receipt, and shows it to the layers that fit a request to it. */
export const modelInUse: Middleware = {
  name: 'model-in-use',
  order: phases.prepare,
  async run(run, next) {
    // A mistyped name is better found now than in the middle of an outage.
    if (!run.parent) fallbackOf(run);
    const receipt = await next();
    const { model } = successorIn(run);
    const requestedModel = ownStandIn(run)?.name ?? model?.insteadOf?.name ?? (model && run.model.name);
    return requestedModel ? { ...receipt, model: (model ?? run.model).name, requestedModel } : receipt;
  },
  model(request, run, next) {
    if (request.model !== run.model) return next(request);
    const { model } = successorIn(run);
    if (!model) announce(run, ownStandIn(run));
    return next({ ...request, model: model ?? run.model });
  },
};

/** Sends a request again, or to another model. It is innermost, so that the others see only the last attempt. */
export const retry: Middleware = {
  name: 'retry',
  order: phases.send,
  async model(request, run, next) {
    const successor = successorIn(run);
    const isRunsOwn = request.model === (successor.model ?? run.model);
    for (let { model } = request; ;) {
      try {
        return await sendWithRetries({ ...request, model }, run, next);
      } catch (error) {
        const other = isRunsOwn && ModelError.is(error) ? takeOver(model, error, run) : undefined;
        if (!other) throw error;
        model = successor.model = other;
      }
    }
  },
};

function takeOver(model: Model, error: ModelError, run: Run): Model | undefined {
  if (error.hint === 'no-such-model') {
    const standIn = model.replace?.();
    announce(run, standIn?.insteadOf);
    return standIn;
  }
  const fallback = error.hint === 'gave-up' ? fallbackOf(run) : undefined;
  if (!fallback || fallback.name === model.name) return undefined;
  if (model.provider.standing === 'local' && fallback.provider.standing !== 'local') {
    throw new ModelError('final', `${error.message} A local model never falls back to a remote one.`, { cause: error });
  }
  run.emit({ type: 'retry', reason: `${error.message} ${fallback.name} takes over.`, delayMs: 0 });
  return fallback;
}

function fallbackOf({ root, agent, services }: Run): Model | undefined {
  const { fallbackModel, model } = root.request;
  if (fallbackModel === undefined) return undefined;
  const chooser = services.get(slots.modelChooser);
  const isOnOwnRoute = model === undefined;
  return isOnOwnRoute ? chooser.forAgent(agent, { model: fallbackModel }) : chooser.find(fallbackModel, model);
}

/** A child that inherits a stand-in never asked for the model that it replaced. */
function ownStandIn({ model, parent }: Run): Model['insteadOf'] {
  return model === parent?.model ? undefined : model.insteadOf;
}

function announce(run: Run, standIn: Model['insteadOf']): void {
  if (!standIn || !isNews(run, `stand-in for ${standIn.name}`)) return;
  run.emit({ type: 'notice', severity: 'warning', message: standIn.notice });
}
