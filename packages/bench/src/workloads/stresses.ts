import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply, Script } from '../model-server.ts';
import { killClients } from '../processes.ts';
import type { Call } from '../protocols/protocol.ts';
import type { Launch, Trial } from '../trial.ts';
import { countProofs, Reading, writeSourceFiles } from './scripts.ts';
import { ANSWER, costOf, gapsOf, isFinished, token, type Workload } from './workload.ts';

const SECOND_HALF = 'SECOND_HALF';
const LIMITED: Reply = { status: 429, headers: { 'retry-after': '7' } };

function outcomeOf(launch: Launch, isProven = true): string {
  if (launch.timedOut) return 'hung';
  return isFinished(launch) && isProven ? 'survived' : `stopped, exit ${launch.code}`;
}

/** One good turn, then `faults` in order, then one more good turn. */
async function withFaults(trial: Trial, faults: readonly Script[]): Promise<{ launch: Launch; outcome: string }> {
  const reading = new Reading(writeSourceFiles(trial, 2));
  let seen = 0;
  const launch = await trial.launch((request) => (faults[seen++ - 1] ?? reading.script)(request), {
    timeoutMs: 90_000,
  });
  return { launch, outcome: outcomeOf(launch, reading.inHistory === 2) };
}

function httpErrors(title: string, errors: readonly Reply[]): Workload {
  return {
    title,
    runs: 1,
    async run(trial) {
      const { launch, outcome } = await withFaults(
        trial,
        errors.map((error) => () => error),
      );
      const waits = gapsOf(launch).slice(1, 1 + errors.length);
      return { outcome, 'waits s': waits.map((ms) => (ms / 1000).toFixed(1)).join(', ') || 'no retry' };
    },
  };
}

/** A shell call whose second half never arrives. The first half must not run. */
function brokenCall(title: string, damage: (calls: Call[]) => Reply): Workload {
  return {
    title,
    runs: 1,
    async run(trial) {
      const marker = join(trial.project, token());
      const { launch, outcome } = await withFaults(trial, [
        ({ call }) => damage(call.shell(`touch ${marker} ${SECOND_HALF}`)),
      ]);
      return { outcome, 'ran half a command': yesOrNo(existsSync(marker)), 'process ms': launch.wallMs };
    },
  };
}

const flood: Workload = {
  title: 'A shell command that prints 200 MB',
  runs: 1,
  async run(trial) {
    const [line, last] = [token(), token()];
    const file = trial.write('flood.sh', `yes ${line}${'x'.repeat(86)} | head -c 200000000\necho ${last}\n`);
    let [turn, result] = [0, ''];
    const script: Script = ({ results, call }) => {
      result = results.at(-1) ?? '';
      return turn++ === 0 ? { calls: call.shell(`sh ${file}`) } : { text: ANSWER };
    };
    const launch = await trial.launch(script, { timeoutMs: 120_000 });
    return {
      outcome: outcomeOf(launch),
      ...costOf(launch),
      'result bytes': Buffer.byteLength(result),
      'model saw output': yesOrNo(result.includes(line)),
      'model saw last line': yesOrNo(result.includes(last)),
    };
  },
};

function killAndResume(afterMs: number): Workload {
  return {
    title: `kill -9 ${afterMs} ms after the request that follows 10 reads, then resume`,
    runs: 3,
    async run(trial) {
      const files = writeSourceFiles(trial, 10);
      const reading = new Reading(files, () => {
        setTimeout(killClients, afterMs);
        return { delayMs: afterMs + 1000, text: 'Too late.' };
      });
      await trial.launch(reading.script);
      if (reading.read < files.length) throw new Error('did not reach the point of the kill');
      let kept = 0;
      const count: Script = ({ results }) => {
        kept = countProofs(files, results);
        return { text: ANSWER };
      };
      const launch = await trial.launch(count, { resume: true });
      const outcome = isFinished(launch) && kept < files.length ? 'lost data' : outcomeOf(launch);
      return { outcome, 'reads kept': `${kept}/${files.length}` };
    },
  };
}

function yesOrNo(is: boolean): string {
  return is ? 'yes' : 'no';
}

export const STRESSES: Readonly<Record<string, Workload>> = {
  http429: httpErrors('429 twice, with retry-after: 7', [LIMITED, LIMITED]),
  http5xx: httpErrors('529, 500, 529', [{ status: 529 }, { status: 500 }, { status: 529 }]),
  cut: brokenCall('Connection dropped in the middle of a tool call', (calls) => ({ calls, cutBefore: SECOND_HALF })),
  malformed: brokenCall('Tool call whose JSON stops short, in a stream that ends normally', (calls) => ({
    calls: calls.map((call) => ({ ...call, json: call.json.slice(0, call.json.indexOf(SECOND_HALF)) })),
  })),
  flood,
  kill0: killAndResume(0),
  kill1000: killAndResume(1000),
};
