import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readClients, UsageError, type ClientsFile } from './clients.ts';
import { BENCHMARKS, GROWTH } from './workloads/benchmarks.ts';
import { STRESSES } from './workloads/stresses.ts';
import type { Workload } from './workloads/workload.ts';

/** What the command line asks for. */
export interface Plan extends ClientsFile {
  readonly workloads: readonly (readonly [string, Workload])[];
  readonly variables: Readonly<Record<'BENCH' | 'NODE' | 'ARCH' | 'PEERS', string>>;
  readonly json: boolean;
  readonly dump?: string;
}

export const BENCH = dirname(import.meta.dirname);
export const PEERS = process.env.BENCH_PEERS ?? join(homedir(), '.cache/troupe-bench');

export function readPlan(): Plan {
  const { values: flags } = parseArgs({
    options: {
      peers: { type: 'string', default: PEERS },
      clients: { type: 'string', multiple: true, default: [] },
      only: { type: 'string' },
      workloads: { type: 'string' },
      stress: { type: 'boolean' },
      runs: { type: 'string' },
      json: { type: 'boolean', default: false },
      dump: { type: 'string' },
    },
  });
  if (flags.runs && !/^[1-9]\d*$/.test(flags.runs)) throw new UsageError('--runs takes a whole number above 0.');
  const variables = { BENCH, NODE: process.execPath, ARCH: process.arch, PEERS: resolve(flags.peers) };
  const files = [join(BENCH, 'clients.json'), ...flags.clients].map((path) => readClients(path, variables));
  const clients = files.flatMap((file) => file.clients).map((client) => [client.name, client] as const);
  const usual = flags.stress ? STRESSES : BENCHMARKS;
  const workloads = pick(
    Object.entries(flags.workloads ? { ...BENCHMARKS, ...GROWTH, ...STRESSES } : usual),
    flags.workloads,
  );
  return {
    hide: files.flatMap((file) => file.hide),
    clients: pick(clients, flags.only).map(([, client]) => client),
    workloads: workloads.map(([name, workload]) => [name, { ...workload, runs: Number(flags.runs ?? workload.runs) }]),
    variables,
    json: flags.json,
    dump: flags.dump && resolve(flags.dump),
  };
}

/** `wanted` is names between commas. Omitted, it means all. */
function pick<T>(known: readonly (readonly [string, T])[], wanted: string | undefined): (readonly [string, T])[] {
  const names = known.map(([name]) => name);
  const chosen = wanted?.split(',') ?? names;
  const unknown = chosen.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new UsageError(`"${unknown}" is unknown. Choose from: ${names.join(', ')}.`);
  return known.filter(([name]) => chosen.includes(name));
}
