import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { CLI, cleanEnvironment } from '#test/cli';
import { ROOT } from '#test/link';
import { run } from '#test/run';
import { documentedWorkflow } from '#test/workflow';
import { createWorkspace } from '@troupejs/testing';

const END_OF_STEP = '-- end of step --';
const REST_LEFT_OUT = '…\n';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const blocksOf = (page: string) =>
  [...read(page).matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, text]) => ({ language, text }));

const blocks = blocksOf('docs/tutorial.md');
/** Each block of commands, with the output that the page shows after it, if it shows any. */
const steps = blocks.flatMap(({ language, text }, index) => {
  const next = blocks[index + 1];
  return language === 'sh' ? { commands: text, shown: next?.language === 'text' ? next.text : undefined } : [];
});

/** Runs the commands in one shell, as a reader would, and gives what each step printed. Any failure rejects. */
async function follow(commands: string[]) {
  const workspace = createWorkspace({
    '~/.gitconfig': '[user]\nname = Reader\nemail = reader@example.com\n',
    '~/bin/troupe': `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`,
  });
  const bin = join(workspace.home, 'bin');
  chmodSync(join(bin, 'troupe'), 0o755);
  const env = cleanEnvironment(workspace, { PATH: bin + delimiter + process.env.PATH });
  const script = `exec 2>&1\n${commands.join(`echo '${END_OF_STEP}'\n`)}`;
  return (await run('bash', ['-ec', script], { cwd: workspace.cwd, env })).split(`${END_OF_STEP}\n`);
}

test("the tutorial's commands print what the page shows", async () => {
  const printed = await follow([...steps.map(({ commands }) => commands), '! troupe agent test']);

  const compared = steps.flatMap(({ shown }, index) => {
    if (shown === undefined) return [];
    const start = shown.slice(0, -REST_LEFT_OUT.length);
    const isWhole = !shown.endsWith(REST_LEFT_OUT);
    return { shown, printed: isWhole ? printed[index] : printed[index].slice(0, start.length) + REST_LEFT_OUT };
  });
  expect(compared).toHaveLength(blocks.filter(({ language }) => language === 'text').length);
  expect(compared.map((step) => step.printed)).toEqual(compared.map((step) => step.shown));
  expect(printed.at(-1)).toContain('1 scenario, 1 failed.');
}, 60_000);

test("the README's run is one of the tutorial's", () => {
  const { text } = blocksOf('README.md').find(({ language }) => language === 'console');
  expect(steps.map(({ commands, shown }) => `$ ${commands}${shown}`)).toContain(text);
});

test("the tutorial's workflow is the start of the one that is tested", () => {
  const { text } = blocks.find(({ language }) => language === 'yaml');
  expect(documentedWorkflow().slice(0, text.length)).toBe(text);
});
