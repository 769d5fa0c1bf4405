import { slots, TroupeError, type Runtime } from '@troupejs/core';
import { PERMISSION_MODES, type Choice, type PermissionMode } from '@troupejs/kit/contracts';
import type { Chat } from '../chat.ts';
import { wrap } from '../terminal/layout.ts';
import { connectModel, sizesOf } from '../welcome/first-model.ts';
import { askForTrust } from '../welcome/trust.ts';

const [OWN, OTHER] = ['own', 'other'];

const MODES: Readonly<Record<PermissionMode, string>> = {
  'read-only': 'Refuses writes and commands',
  ask: 'Asks before writes, commands and the network',
  auto: 'Edits and routine commands go ahead',
  'full-access': 'Everything but what a rule denies goes ahead',
};

export async function trust({ runtime, dialogs, tab }: Chat): Promise<void> {
  const answer = await askForTrust(runtime, dialogs, { isStart: false });
  if (answer === 'nothing') tab.transcript.tell('info', 'Nothing is waiting for trust.');
  if (answer !== 'approved') return;
  tab.transcript.tell('info', "Approved. What Troupe's own configuration asks for takes effect at the next start.");
}

export async function setModel({ runtime, dialogs, tab }: Chat, name: string): Promise<void> {
  const items = [
    { value: OWN, label: "The agent's own", hint: 'or else the configured one' },
    ...knownModels(runtime, tab.options.model),
    { value: OTHER, label: 'Another…', hint: 'any provider and id' },
  ];
  const picked = name || (await dialogs.choose('Model', items, { initial: tab.options.model }));
  const model = picked === OTHER ? await connectModel(runtime, dialogs) : picked;
  if (model === undefined) return;
  const found = model === OWN ? undefined : runtime.get(slots.modelChooser).find(model, tab.options.model).name;
  tab.options = { ...tab.options, model: found };
  tab.transcript.tell('info', `${tab.model.name} answers from the next message.`);
}

/** What is known without asking any service. */
function knownModels(runtime: Runtime, selected: string | undefined): Choice[] {
  const { model, models = {}, providers = {} } = runtime.environment.settings;
  const ready = runtime.all(slots.provider).filter((provider) => provider.missing?.() === undefined);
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

export async function setMode({ runtime, dialogs, tab, theme }: Chat, name: string): Promise<void> {
  const layers = [runtime.environment.settings.permissions, tab.options.permissions];
  const rules = (['deny', 'ask', 'allow'] as const).flatMap((kind) =>
    layers
      .flatMap((layer) => layer?.[kind] ?? [])
      .map((rule) => [theme.dim(kind.padEnd(7)), theme.exact(rule)] as const),
  );
  const body = (width: number): string[] =>
    rules.length > 0 ? ['', ...rules.flatMap(([kind, rule]) => wrap(kind, rule, width))] : [];
  const items = PERMISSION_MODES.map((value) => ({ value, hint: MODES[value] }));
  const title = theme.bold('Permissions');
  const picked = name || (await dialogs.choose({ title, body }, items, { initial: tab.mode.mode }));
  if (picked === undefined) return;
  const mode = PERMISSION_MODES.find((each) => each === picked);
  if (!mode) throw new TroupeError('usage', `There is no mode "${name}". Use one of: ${PERMISSION_MODES.join(', ')}.`);
  tab.options = { ...tab.options, permissions: { ...tab.options.permissions, mode } };
  const held = tab.mode.mode === mode ? '' : ` The file of ${tab.agent.name} holds it to ${tab.mode.mode}.`;
  tab.transcript.tell('info', `The mode is ${mode} from the next message.${held}`);
}
