import { slots, TroupeError, type Runtime } from '@troupejs/core';
import type { Choice } from '@troupejs/kit/contracts';
import type { Chat } from '../chat.ts';
import { askForKey, connectModel, realProviders, sizesOf } from '../welcome/first-model.ts';
import { askForTrust } from '../welcome/trust.ts';

const [OWN, OTHER] = ['own', 'other'];

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'auto'];

export async function trust({ runtime, dialogs, tab }: Chat): Promise<void> {
  const answer = await askForTrust(runtime, dialogs, { isStart: false });
  if (answer === 'nothing') tab.transcript.tell('info', 'Nothing is waiting for trust.');
  if (answer !== 'approved') return;
  tab.transcript.tell('info', "Approved. What Troupe's own configuration asks for takes effect at the next start.");
}

export async function setModel({ runtime, dialogs, tab }: Chat, name: string): Promise<void> {
  const { choices } = tab;
  const selected = choices.picked?.model ?? choices.options.model;
  const items = [
    { value: OWN, label: "The agent's own", hint: 'or else the configured one' },
    ...knownModels(runtime, selected),
    { value: OTHER, label: 'Another…', hint: 'any provider and id, with its key' },
  ];
  const picked = name || (await dialogs.choose('Model', items, { initial: selected }));
  const model = picked === OTHER ? await connectModel(runtime, dialogs) : picked;
  if (model === undefined) return;
  const provider = realProviders(runtime).find((each) => model.startsWith(`${each.name}/`));
  if (provider?.missing?.() !== undefined && !provider.onlyByName) await askForKey(provider.name, runtime, dialogs);
  choices.pickModel(model === OWN ? undefined : runtime.get(slots.modelChooser).find(model, selected).name);
  tab.transcript.tell('info', `${choices.model.name} answers from the next message.`);
}

export async function setEffort({ dialogs, tab: { choices, transcript } }: Chat, level: string): Promise<void> {
  const items = [{ value: OWN, label: "The agent's own" }, ...EFFORTS.map((value) => ({ value }))];
  const picked = level.toLowerCase() || (await dialogs.choose('Effort', items, { initial: choices.options.effort }));
  if (picked === undefined) return;
  if (!items.some(({ value }) => value === picked)) {
    throw new TroupeError('usage', `There is no effort "${level}". Use ${OWN}, or one of: ${EFFORTS.join(', ')}.`);
  }
  choices.options = { ...choices.options, effort: picked === OWN ? undefined : picked };
  transcript.tell('info', `The effort is ${choices.options.effort ?? "the agent's own"} from the next message.`);
}

export async function login({ runtime, dialogs, tab }: Chat, name: string): Promise<void> {
  const names = realProviders(runtime).flatMap((provider) => (provider.onlyByName ? [] : provider.name));
  const picked =
    name ||
    (await dialogs.choose(
      'Whose key?',
      names.map((value) => ({ value })),
    ));
  if (picked === undefined) return;
  // What was typed is not repeated, since it may be the key.
  if (!names.includes(picked)) throw new TroupeError('usage', `Name a provider after /login: ${names.join(', ')}.`);
  if (!(await askForKey(picked, runtime, dialogs))) return;
  tab.transcript.tell('info', `The key for ${picked} is stored. One in an environment variable still comes first.`);
}

/** What is known without asking any service. */
function knownModels(runtime: Runtime, selected: string | undefined): Choice[] {
  const { model, models = {}, providers = {} } = runtime.environment.settings;
  const ready = realProviders(runtime).filter((provider) => provider.missing?.() === undefined);
  const choices: Choice[] = [
    ...[selected, model].flatMap((value) => (value ? { value } : [])),
    ...ready.flatMap(sizesOf),
    ...ready.flatMap(({ name }) =>
      Object.keys(providers[name]?.models ?? {}).map((id) => ({ value: `${name}/${id}` })),
    ),
    ...Object.entries(models).map(([value, hint]) => ({ value, hint })),
  ];
  return [...new Map(choices.map((each) => [each.value, each])).values()].filter(({ value }) => !value.includes('*'));
}
