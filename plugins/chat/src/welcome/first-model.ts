import { messageOf, slots, TroupeError, type Provider, type RunOptions, type Runtime } from '@troupejs/core';
import { configurationSlot, keyStoreSlot, providerDirectorySlot, type Choice } from '@troupejs/kit/contracts';
import type { Dialogs } from '../prompts/dialogs.ts';
import { notice } from '../views/blocks.ts';

const OTHER = 'other';

/** A resumed conversation brings its own model. */
export function lacksModel(runtime: Runtime, { model, resume }: RunOptions): boolean {
  try {
    if (resume === undefined) runtime.get(slots.modelChooser).find('inherit', model);
    return false;
  } catch (error) {
    if (model !== undefined) throw error;
    return TroupeError.is(error) && error.code === 'no-model';
  }
}

/** `undefined` when the user backs out. */
export async function chooseFirstModel(
  runtime: Runtime,
  dialogs: Dialogs,
): Promise<{ model: string; isSaved: boolean } | undefined> {
  dialogs.say('Welcome to Troupe. It needs a model to run your agents on.');
  const model = await connectModel(runtime, dialogs);
  if (model === undefined) return undefined;
  try {
    const path = await runtime.get(configurationSlot).saveModel(model);
    dialogs.say(`Saved ${model} as your model in ${dialogs.theme.path(path)}.`);
    return { model, isSaved: true };
  } catch (error) {
    dialogs.screen.print(notice('warning', `The choice holds for this chat only. ${messageOf(error)}`, dialogs.theme));
    return { model, isSaved: false };
  }
}

/** Asks for a provider, its key if it lacks one, and a model. Esc goes back to the providers. */
export async function connectModel(runtime: Runtime, dialogs: Dialogs): Promise<string | undefined> {
  const providers = realProviders(runtime);
  if (providers.length === 0) {
    throw new TroupeError('no-model', 'No provider is installed. Add one, such as @troupejs/provider-anthropic.');
  }
  for (;;) {
    const items = providers.map((each) => ({
      value: each.name,
      hint: each.missing?.() && (each.onlyByName ? 'needs setting up' : 'needs a key'),
    }));
    const name = await dialogs.choose('Which provider?', items);
    const provider = providers.find((each) => each.name === name);
    if (!provider) return undefined;
    const model = (await makeReady(provider, runtime, dialogs)) ? await chooseModel(provider, dialogs) : undefined;
    if (model !== undefined) return model;
  }
}

/** The one that plays scripts is for tests, and is still reached by name. */
export function realProviders(runtime: Runtime): Provider[] {
  const inForce = runtime.find(providerDirectorySlot)?.providers().byName.values() ?? runtime.all(slots.provider);
  return [...new Set(inForce)].filter(({ name }) => name !== 'script');
}

/** Whether a key was stored. */
export async function askForKey(provider: string, runtime: Runtime, dialogs: Dialogs): Promise<boolean> {
  const store = runtime.get(keyStoreSlot);
  const question = `Paste your key for ${provider}. It is kept in a file that only you can read.`;
  const key = await dialogs.text(question, { isSecret: true });
  try {
    if (key) await store.set(provider, key);
    return Boolean(key);
  } catch (error) {
    if (!TroupeError.is(error)) throw error;
    dialogs.screen.print(notice('warning', error.message, dialogs.theme));
    return false;
  }
}

export function sizesOf(provider: Provider): Choice[] {
  return ['medium', 'large', 'small'].flatMap((size) => {
    const id = provider.resolve?.(size);
    return id ? { value: `${provider.name}/${id}`, hint: size } : [];
  });
}

async function makeReady(provider: Provider, runtime: Runtime, dialogs: Dialogs): Promise<boolean> {
  if (provider.missing?.() === undefined) return true;
  if (!provider.onlyByName && runtime.find(keyStoreSlot) && !(await askForKey(provider.name, runtime, dialogs)))
    return false;
  const missing = provider.missing?.();
  if (missing !== undefined) dialogs.screen.print(notice('warning', missing, dialogs.theme));
  return missing === undefined;
}

async function chooseModel(provider: Provider, dialogs: Dialogs): Promise<string | undefined> {
  const sizes = sizesOf(provider);
  const choices = [...sizes, { value: OTHER, label: 'Another…' }];
  const picked = sizes.length > 0 ? await dialogs.choose('Which model?', choices) : OTHER;
  if (picked !== OTHER) return picked;
  const id = await dialogs.text(`Which model? Give its id as ${provider.name} knows it.`);
  if (!id) return undefined;
  return id.startsWith(`${provider.name}/`) ? id : `${provider.name}/${id}`;
}
