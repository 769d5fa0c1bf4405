import { join, resolve } from 'node:path';
import { readClients, type Client } from '../clients.ts';
import { describeInstall, install } from '../install.ts';
import { finishIsolation, NODE_FOLDERS, restartIsolated, STAGE } from '../isolate.ts';
import { ModelServer } from '../model-server.ts';
import { BENCH, PEERS } from '../plan.ts';
import type { Bench } from '../trial.ts';
import type { Case } from './case.ts';
import { play } from './play.ts';
import { asTroupe, ORIGINALS, type Original } from './sides.ts';

const [only = ''] = process.argv.slice(2);
const variables = { BENCH, NODE: process.execPath, ARCH: process.arch, PEERS: resolve(PEERS) };
const { hide, clients } = readClients(join(BENCH, 'clients.json'), variables);
const needed = ['troupe', ...ORIGINALS.map(({ name }) => name)].map(clientNamed);

if (STAGE) {
  finishIsolation(STAGE, hide, [...NODE_FOLDERS, BENCH, ...needed.flatMap((client) => client.install ?? [])]);
  process.exitCode = await compareAll();
} else {
  for (const client of needed) install(client, resolve(BENCH, '../..'));
  process.exitCode = restartIsolated({ BENCH_PEERS: variables.PEERS });
}

function clientNamed(name: string): Client {
  const client = clients.find((each) => each.name === name);
  if (!client) throw new Error(`clients.json has no "${name}". Add it.`);
  return client;
}

async function compareAll(): Promise<number> {
  const bench = { server: await new ModelServer().listen(), variables };
  let differing = 0;
  for (const original of ORIGINALS) {
    const { install: folder = '', package: name } = clientNamed(original.name);
    const verdicts: string[] = [];
    for (const [title, one] of Object.entries(original.cases)) {
      if (!`${original.name}: ${title}`.includes(only)) continue;
      const [verdict = '', ...details] = await compare(one, original, bench);
      console.log([`${verdict}: ${original.name}: ${title}`, ...details].join('\n    '));
      verdicts.push(verdict);
    }
    const count = (wanted: string): number => verdicts.filter((verdict) => verdict === wanted).length;
    const tally = ['agrees', 'stricter', 'differs'].map((verdict) => `${verdict} ${count(verdict)}`).join(', ');
    console.log(`${original.name} ${describeInstall(folder, name).version}: ${tally}\n`);
    differing += count('differs');
  }
  bench.server.close();
  return differing > 0 ? 1 : 0;
}

/** The verdict, and then what it rests on. */
async function compare(one: Case, original: Original, bench: Bench): Promise<string[]> {
  const theirs = await play(original.asOriginal(clientNamed(original.name), one), one, bench);
  const ours = await play(asTroupe(clientNamed('troupe'), one, original), one, bench);
  const lacking = theirs.filter((fact) => !ours.includes(fact)).map((fact) => `only in the original: ${fact}`);
  const extra = ours.filter((fact) => !theirs.includes(fact)).map((fact) => `only in Troupe: ${fact}`);
  if (theirs.length === 0) return ['differs', 'The original did nothing, so the case shows nothing.'];
  if (lacking.length + extra.length === 0) return ['agrees'];
  return one.stricter && extra.length === 0 ? ['stricter', one.stricter] : ['differs', ...lacking, ...extra];
}
