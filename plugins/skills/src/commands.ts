import type { Services } from '@troupejs/core';
import type { PromptCommandSource } from '@troupejs/kit/contracts';
import { findSkills } from './find-skills.ts';

/** Lets the user start a skill as `/name`, which is the only way to one that is closed to models. */
export function skillCommands(services: Services): PromptCommandSource {
  return {
    async load() {
      const { skills, diagnostics } = await findSkills(services);
      const open = skills.filter(({ forUser }) => forUser);
      return {
        commands: open.map(({ name, description, path, hint, text, prepare }) => ({
          name,
          description,
          path,
          hint,
          prepare,
          text: async () => text,
        })),
        diagnostics,
      };
    },
  };
}
