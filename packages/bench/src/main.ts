import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from './clients.ts';
import { describeInstall, install } from './install.ts';
import { finishIsolation, NODE_FOLDERS, restartIsolated, STAGE } from './isolate.ts';
import { measure, type Cells } from './measure.ts';
import { ModelServer } from './model-server.ts';
import { readPlan, type Plan } from './plan.ts';
import { table } from './table.ts';

try {
  const plan = readPlan();
  process.exitCode = STAGE ? await runIsolated(plan, STAGE) : prepare(plan);
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}

function prepare({ clients, variables, dump }: Plan): number {
  for (const client of clients) {
    install(client, resolve(variables.BENCH, '../..'));
    if (client.install && !existsSync(client.install))
      throw new UsageError(`${client.name} is not in ${client.install}.`);
  }
  if (dump) mkdirSync(dump, { recursive: true });
  return restartIsolated({ BENCH_PEERS: variables.PEERS });
}

async function runIsolated({ hide, clients, workloads, variables, json, dump }: Plan, stage: string): Promise<number> {
  const visible = [...NODE_FOLDERS, dump, ...clients.map((client) => client.install), variables.BENCH];
  finishIsolation(
    stage,
    hide,
    visible.filter((folder) => folder !== undefined),
  );

  let [label, saved] = ['', 0];
  const saver = (extension: string): ((text: string) => void) | undefined =>
    dump
      ? (text) => writeFileSync(join(dump, `${label}-${String(++saved).padStart(4, '0')}.${extension}`), text)
      : undefined;
  const bench = { server: await new ModelServer(saver('json')).listen(), variables, onOutput: saver('txt') };

  const machine = { node: process.version, cpu: cpus()[0]?.model, cores: availableParallelism() };
  const installed: Cells = Object.fromEntries(
    clients.flatMap(({ name, install: folder, package: packageName }) =>
      folder ? [[name, { samples: [describeInstall(folder, packageName)], failures: [] }]] : [],
    ),
  );
  if (!json)
    console.log(`Node ${machine.node}, ${machine.cores} cores, ${machine.cpu}\n\n${table('Install', installed)}`);

  const results: Record<string, { title: string; load: number; cells: Cells }> = {};
  for (const [name, workload] of workloads) {
    const entrants = clients.filter(({ only }) => only?.includes(name) ?? true);
    const cells = await measure(workload, entrants, bench, (launch) => console.error((label = `${name}-${launch}`)));
    const [load = 0] = loadavg();
    results[name] = { title: workload.title, load, cells };
    if (!json) console.log(table(`${name}: ${workload.title} (load ${load.toFixed(1)})`, cells));
  }
  if (json) console.log(JSON.stringify({ machine, install: installed, results }, null, 2));
  bench.server.close();
  const everyCell = Object.values(results).flatMap(({ cells }) => Object.values(cells));
  return everyCell.some(({ failures }) => failures.length > 0) ? 1 : 0;
}
