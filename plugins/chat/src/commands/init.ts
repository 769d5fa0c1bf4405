import type { Chat } from '../chat.ts';

const PROMPT = `Write AGENTS.md at the root of this project: the notes that a coding agent reads before every task here. If it exists, improve it, and keep what is still true.

First read the README, the build and test configuration, and a few central source files. Take in the rules that the project has for other tools, such as CLAUDE.md, .cursor/rules and .github/copilot-instructions.md.

Give the commands that build, lint and test, and how to run one test. Say how the code is laid out, as far as that cannot be seen at a glance, and name the conventions and traps that a newcomer would miss. Write only what you have found here, with no general advice, in under 60 lines.`;

export function init({ tab }: Chat, wishes: string): void {
  tab.send({ text: `/init ${wishes}`.trim(), request: { prompt: `${PROMPT}\n\n${wishes}`.trim() } });
}
