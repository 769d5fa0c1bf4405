import type { Dialog } from '@troupejs/kit/contracts';

export interface Generated {
  readonly name: string;
  readonly description: string;
  readonly prompt: string;
}

const CHOICES = [
  { value: 'accept', label: 'Accept' },
  { value: 'name', label: 'Change the name…' },
  { value: 'description', label: 'Change the description…' },
  { value: 'prompt', label: 'Change the prompt…' },
  { value: 'again', label: 'Generate again…' },
] as const;

/** Shows what the model wrote until the user accepts it. `undefined` when they back out. */
export async function review(
  first: Generated,
  dialog: Omit<Dialog, 'confirm'>,
  again: (wish: string) => Promise<Generated>,
): Promise<Generated | undefined> {
  for (let draft = first; ;) {
    dialog.say(`Name: ${draft.name}\nDescription: ${draft.description}\n\n${draft.prompt}`);
    const choice = await dialog.choose('Is this the agent?', CHOICES);
    if (choice === undefined || choice === 'accept') return choice && draft;
    const question = choice === 'again' ? 'What should be different? It may be nothing.' : `The ${choice}`;
    const text = (await dialog.text(question, { initial: choice === 'again' ? '' : draft[choice] }))?.trim();
    if (choice === 'again' && text !== undefined) draft = await again(text);
    else if (choice === 'name' && text && !/^[a-z\d][a-z\d-]{0,63}$/.test(text)) {
      dialog.say('A name has up to 64 lower-case letters, digits and dashes.');
    } else if (text) draft = { ...draft, [choice]: text };
  }
}
