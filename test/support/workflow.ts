import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Workspace } from '@troupejs/testing';
import { cleanEnvironment } from './cli.ts';
import { ROOT } from './link.ts';

const yaml = createRequire(join(ROOT, 'packages/kit/package.json'))('js-yaml');

export const documentedWorkflow = () =>
  /^```yaml\n(.*?)^```$/ms.exec(readFileSync(join(ROOT, 'docs/ci.md'), 'utf8'))[1];

/** As much of GitHub's expressions as the action and its workflow use: terms joined by `&&`, each perhaps negated. */
function evaluate(template, context) {
  const term = (source) => {
    if (source.startsWith('!')) return !term(source.slice(1));
    if (source === 'cancelled()') return false;
    if (!/^[\w.-]+$/.test(source)) throw new Error(`This runner cannot evaluate ${source}.`);
    return source.split('.').reduce((value, key) => value?.[key], context) ?? '';
  };
  return String(template).replace(/\$\{\{ (.*?) \}\}/g, (_, source) =>
    source.split(' && ').reduce((value, each) => value && term(each), true),
  );
}

const evaluateAll = (map = {}, context) =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key, evaluate(value, context)]));

const isDue = (step, context, hasFailed) =>
  step.if === undefined ? !hasFailed : !['', 'false'].includes(evaluate(step.if, context));

/** Plays the documented workflow in a checkout, as a runner would. `inputs` are added to each use of the action. */
export async function playWorkflow(workspace: Workspace, { github, secrets = {}, inputs = {}, env = {} }) {
  const action = yaml.load(readFileSync(join(ROOT, 'action.yml'), 'utf8'));
  const defaults = Object.fromEntries(Object.entries(action.inputs).map(([name, input]) => [name, input.default]));
  const [summary, output, script] = ['summary', 'output', 'step.sh'].map((name) => workspace.path(`../runner/${name}`));
  workspace.write({ [summary]: '' });
  const job = { exitCodes: {}, log: '', outputs: {} };
  const runner = {
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_OUTPUT: output,
    GITHUB_STEP_SUMMARY: summary,
    RUNNER_TEMP: workspace.path('../runner'),
  };

  for (const use of yaml.load(documentedWorkflow()).jobs.agents.steps.filter(({ uses }) => uses.includes('/troupe@'))) {
    if (!isDue(use, { github }, Object.values(job.exitCodes).some(Boolean))) continue;
    const context = { inputs: evaluateAll({ ...defaults, ...use.with, ...inputs }, { github }), steps: {} };
    let hasFailed = false;
    for (const step of action.runs.steps) {
      if (!isDue(step, context, hasFailed)) continue;
      workspace.write({ [output]: '', [script]: step.run });
      const variables = { ...env, ...runner, ...evaluateAll(use.env, { secrets }), ...evaluateAll(step.env, context) };
      const child = spawn(step.shell, ['--noprofile', '--norc', '-eo', 'pipefail', script], {
        cwd: workspace.cwd,
        env: cleanEnvironment(workspace, variables),
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      const [[code], ...printed] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
      const pairs = [...workspace.read(output).matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value]);
      context.steps[step.id] = { outputs: Object.fromEntries(pairs) };
      hasFailed ||= code !== 0;
      job.exitCodes[step.name] = code;
      job.log += printed.join('');
    }
    job.outputs.review = evaluate(action.outputs.review.value, context);
  }
  return { ...job, summary: workspace.read(summary) };
}
