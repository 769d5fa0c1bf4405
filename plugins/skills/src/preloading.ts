import { phases, type Middleware } from '@troupejs/core';
import { warnOnce } from '@troupejs/kit/tools';
import { pick, shelfOf } from './shelf.ts';
import { skillTool } from './skill-tool.ts';

/** Puts the skills that an agent's file names into its system prompt, whatever tools it has. */
export const preloading: Middleware = {
  name: 'skills',
  order: phases.extend,
  async system(prompt, run) {
    const { id, skills: names = [] } = run.agent;
    const shelf = (await shelfOf(run, skillTool)).filter(({ isCommand }) => !isCommand);
    for (const name of names.filter((each) => !pick(shelf, each))) {
      warnOnce(
        run,
        `${id} runs without its skill "${name}", which is missing or closed to it. Add the skill, or correct the name.`,
      );
    }
    return [prompt, ...new Set(names.flatMap((name) => pick(shelf, name)?.text ?? []))].join('\n\n');
  },
};
