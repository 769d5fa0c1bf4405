import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from '../clients.ts';
import type { Script } from '../model-server.ts';
import type { Call } from '../protocols/protocol.ts';
import type { ToolCaller } from '../tool-caller.ts';
import { Trial, type Bench } from '../trial.ts';
import type { Case, Step } from './case.ts';

/** What happened when this client had the case, each fact as a phrase. */
export async function play(client: Client, { files, steps = [] }: Case, bench: Bench): Promise<string[]> {
  const trial = new Trial(client, bench);
  try {
    for (const [path, content] of Object.entries(files)) {
      trial.write(path.replace(/^~/, '../home'), typeof content === 'string' ? content : JSON.stringify(content));
    }
    const heard = new Map<string, string>();
    const { timedOut } = await trial.launch(following(steps, trial.project, heard));
    const made = readdirSync(trial.project).filter((name) => name.startsWith('made'));
    return [...heard.values(), ...made.map((name) => `${name} exists`), ...(timedOut ? ['it timed out'] : [])];
  } finally {
    trial.remove();
  }
}

const taskOf = (agent: string): string => `Do the part of ${agent}.`;

function following(steps: readonly Step[], project: string, heard: Map<string, string>): Script {
  const top = { agent: 'the top agent', steps: [...steps], requests: 0 };
  const children = steps.flatMap((step) =>
    'delegate' in step ? { agent: step.delegate, steps: [...step.steps], requests: 0 } : [],
  );
  return ({ said, results, call }) => {
    const speaker = children.find(({ agent }) => said.includes(taskOf(agent))) ?? top;
    speaker.requests++;
    for (const word of ['anything', ...([said, ...results].join('\n').match(/WORD-[\w-]+/g) ?? [])]) {
      const fact = `${speaker.agent} hears ${word}`;
      if (!heard.has(fact)) heard.set(fact, `${fact} in request ${speaker.requests}`);
    }
    // A step for which the client offers no tool is passed over, which leaves the same facts as a refusal.
    for (let step = speaker.steps.shift(); step; step = speaker.steps.shift()) {
      const calls = callsFor(step, call, project);
      if (calls.length > 0) return { calls };
    }
    return { text: 'Done.' };
  };
}

function callsFor(step: Step, call: ToolCaller, project: string): Call[] {
  if ('read' in step) return call.read(join(project, step.read));
  if ('write' in step) return call.write(join(project, step.write), 'Written.\n');
  return 'shell' in step ? call.shell(step.shell) : call.delegate(taskOf(step.delegate), step.delegate);
}
