import type { Tool } from '@troupejs/core';
import { userSlot, type StandardTools, type User } from '@troupejs/kit/contracts';
import { objectSchema } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';

const CARRY_ON =
  'Go on with the safest reasonable choice and say what you assumed. If no choice is safe, stop and put the question in your answer.';

const text = { type: 'string' };
const options = { type: 'array', items: objectSchema({ label: text }, { description: text }) };
const question = objectSchema({ question: text }, { options, multiple: { type: 'boolean' } });

/** Agents that work side by side take turns to ask. */
const lastQuestion = new WeakMap<User, Promise<unknown>>();

export const askUser: Tool<StandardTools['ask_user']> = {
  name: 'ask_user',
  description: descriptions.ask_user,
  parameters: objectSchema({ questions: { type: 'array', minItems: 1, maxItems: 4, items: question } }),
  can: [],
  async run({ questions }, { run }) {
    const user = run.services.find(userSlot);
    if (!user?.answer) return `Nobody can be asked in this run. ${CARRY_ON}`;
    const asked = Promise.resolve(lastQuestion.get(user)).then(() =>
      run.signal.aborted ? undefined : user.answer?.(questions, run),
    );
    lastQuestion.set(user, Promise.allSettled([asked]));
    const answers = await asked;
    run.signal.throwIfAborted();
    if (!answers) return `The user chose not to answer. ${CARRY_ON}`;
    return questions.map((each, index) => `${each.question}\nAnswer: ${answers[index] || '(none)'}`).join('\n\n');
  },
};
