import type { Client } from './clients.ts';
import { Trial, Unsupported, type Bench } from './trial.ts';
import { start } from './workloads/benchmarks.ts';
import type { Sample, Workload } from './workloads/workload.ts';

/** One client's results in one workload. */
export interface Cell {
  readonly samples: Sample[];
  readonly failures: string[];
  isUnsupported?: boolean;
}

export type Cells = Readonly<Record<string, Cell>>;

/** Goes round the clients, starting one later each round, so that a busy moment falls on all alike. */
export async function measure(
  workload: Workload,
  clients: readonly Client[],
  bench: Bench,
  announce: (label: string) => void,
): Promise<Cells> {
  const entrants = clients.map((client) => ({
    trial: new Trial(client, bench),
    cell: { samples: [], failures: [] } as Cell,
  }));
  for (const { trial } of entrants) {
    announce(`${trial.client.name}-warmup`);
    // What a client sets up at its first launch is not measured.
    await start.run(trial).catch(() => undefined);
  }
  for (let round = 0; round < workload.runs; round++) {
    const first = round % entrants.length;
    for (const { trial, cell } of [...entrants.slice(first), ...entrants.slice(0, first)]) {
      if (cell.isUnsupported) continue;
      announce(`${trial.client.name}-${round + 1}`);
      await sample(workload, trial, cell);
    }
  }
  for (const { trial } of entrants) trial.remove();
  return Object.fromEntries(entrants.map(({ trial, cell }) => [trial.client.name, cell]));
}

async function sample(workload: Workload, trial: Trial, cell: Cell): Promise<void> {
  try {
    cell.samples.push(await workload.run(trial));
  } catch (error) {
    if (error instanceof Unsupported) cell.isUnsupported = true;
    else {
      cell.failures.push((error as Error).message);
      console.error(`${trial.client.name} failed: ${(error as Error).message}`);
    }
  }
}
