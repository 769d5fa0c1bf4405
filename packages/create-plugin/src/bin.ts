#!/usr/bin/env node
import { Command, Option } from 'commander';
import { KINDS, type Kind } from './kinds.ts';
import { faultInName, namesOf } from './names.ts';
import { scaffold } from './scaffold.ts';

const command = new Command('npm create @troupejs/plugin')
  .description('Scaffolds a Troupe plugin in a new folder.')
  .usage('NAME -- --kind KIND')
  .argument('[NAME]', 'the name of its package')
  .addOption(new Option('--kind <KIND>', 'what it adds').choices(Object.keys(KINDS)))
  .showHelpAfterError()
  .parse();

async function main(given: { name?: string; kind?: Kind }): Promise<void> {
  const fault = given.name === undefined ? undefined : faultInName(given.name);
  if (fault) throw new Error(fault);
  const { name, kind } = given.name && given.kind ? { name: given.name, kind: given.kind } : await askFor(given);
  const names = namesOf(name);
  scaffold(kind, names);
  console.log(`Created a ${kind} plugin in ${names.folder}. Its code is in src/index.ts. Test it:

  cd ${names.folder}
  npm install
  npm test

Then use it in a run:

  cd ..
  ${KINDS[kind].run(names)}`);
}

async function askFor(given: { name?: string; kind?: Kind }): Promise<{ name: string; kind: Kind }> {
  if (process.stdin.isTTY && process.stdout.isTTY) return (await import('./ask.ts')).ask(given);
  return command.error(`error: ${given.name ? '--kind' : 'NAME'} is missing, and there is no terminal to ask on.`);
}

await main({ name: command.args[0], ...command.opts() }).catch((error: unknown) => {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
