import { billOf } from '../bill.ts';
import { Unsupported } from '../trial.ts';
import { Editing, FanOut, Reading, writeSourceFiles } from './scripts.ts';
import { ANSWER, costOf, gapsOf, token, verify, type Workload } from './workload.ts';

const MODEL_DELAY_MS = 500;

export const start: Workload = {
  title: 'Cold start and a one-line answer',
  runs: 11,
  async run(trial) {
    const launch = await trial.launch(() => ({ text: ANSWER }));
    const { first } = verify(launch, true, 'no request');
    const request = { 'first request bytes': first.bytes, 'of which tools': first.toolBytes };
    return {
      'first request ms': first.arrived - launch.spawned,
      ...costOf(launch),
      ...request,
      'side requests': launch.side,
    };
  },
};

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function turns(count: number, runs: number): Workload {
  return {
    title: `${count} file reads, one per turn`,
    runs,
    async run(trial) {
      const reading = new Reading(writeSourceFiles(trial, count));
      const launch = await trial.launch(reading.script, { timeoutMs: 60_000 + count * 500, keepsBodies: count < 100 });
      const problem = `${reading.read}/${count} files came back in ${launch.main.length} requests`;
      const { last } = verify(launch, reading.read === count && launch.main.length === count + 1, problem);
      const gaps = gapsOf(launch);
      return {
        'ms/turn': mean(gaps),
        ...(count > 100 && { 'first 50': mean(gaps.slice(0, 50)), 'last 50': mean(gaps.slice(-50)) }),
        ...costOf(launch),
        ...billOf(launch.bodies),
        'last request KiB': last.bytes / 1024,
        'reads in last request': reading.inHistory,
        'side requests': launch.side,
      };
    },
  };
}

const stream: Workload = {
  title: 'An answer of 100 kB in 20,000 pieces',
  runs: 5,
  async run(trial) {
    // No two lines are alike, so that no client takes the answer for a loop.
    const lines = Array.from({ length: 2000 }, () => `The item ${token()} is kept by ${token()}.\n`);
    const launch = await trial.launch(() => ({ text: `${lines.join('')}${ANSWER}`, pieceLength: 5 }));
    const { first } = verify(launch, launch.stdout.includes(lines.slice(-100).join('')), 'the answer is incomplete');
    return { 'request to exit ms': launch.spawned + launch.wallMs - first.arrived, ...costOf(launch) };
  },
};

const edits: Workload = {
  title: '20 files, each read, edited and then checked by a command',
  runs: 5,
  async run(trial) {
    const editing = new Editing(writeSourceFiles(trial, 20));
    const launch = await trial.launch(editing.script);
    verify(launch, editing.checked === 20, `${editing.checked}/20 edits were seen by a command`);
    return { 'ms/turn': mean(gapsOf(launch)), ...costOf(launch) };
  },
};

const fanout: Workload = {
  title: `8 subagents in one turn, every reply delayed ${MODEL_DELAY_MS} ms`,
  runs: 5,
  async run(trial) {
    trial.writeAgent({ NAME: 'worker', DESCRIPTION: 'Reports on one item.', BODY: 'You report on one item.' });
    const fanOut = new FanOut({ count: 8, agent: 'worker', delayMs: MODEL_DELAY_MS });
    const launch = await trial.launch(fanOut.script);
    if (!fanOut.isSupported) throw new Unsupported();
    const { started, returned } = fanOut;
    const problem = `${started.size} children seen, ${returned} results returned`;
    const { first, last } = verify(launch, started.size === 8 && returned === 8, problem);
    const { children } = launch;
    const inFlight = children.map(({ arrived: time }) =>
      children.filter((each) => each.arrived <= time && time < each.answered),
    );
    return {
      'ms over the delays': last.answered - first.arrived - 3 * MODEL_DELAY_MS,
      ...costOf(launch),
      'most at once': Math.max(...inFlight.map(({ length }) => length)),
      'parent requests': launch.main.length,
      'child request bytes': children[0]?.bytes ?? 0,
    };
  },
};

function agents(count: number, runs: number): Workload {
  const body = 'Read the module, check it against its tests, and report what you find. '.repeat(14);
  return {
    title: `Start with ${count} agent files`,
    runs,
    async run(trial) {
      for (let index = 0; index < count; index++) {
        const DESCRIPTION = `Reviews module ${index}. Use it after a change to that module.`;
        trial.writeAgent({ NAME: `agent-${index}`, DESCRIPTION, BODY: `${body}Sign as reviewer-${index}.` });
      }
      // The proof is a call to the last agent, so a client is free not to list them all in its first request.
      const fanOut = new FanOut({ count: 1, agent: `agent-${count - 1}`, delayMs: 0 });
      const launch = await trial.launch(fanOut.script);
      const problem = 'the last agent did not run with its own prompt';
      const { first } = verify(launch, fanOut.childSaid.includes(`reviewer-${count - 1}`), problem);
      return {
        'first request ms': first.arrived - launch.spawned,
        'first request bytes': first.bytes,
        ...costOf(launch),
      };
    },
  };
}

export const BENCHMARKS: Readonly<Record<string, Workload>> = {
  start,
  turns50: turns(50, 5),
  turns500: turns(500, 3),
  stream,
  edits,
  fanout,
  agents500: agents(500, 5),
  agents5000: agents(5000, 3),
};

/** For how a client's cost grows with a conversation. They run only when named, since the slowest would take an hour. */
export const GROWTH: Readonly<Record<string, Workload>> = { turns200: turns(200, 5), turns2000: turns(2000, 3) };
