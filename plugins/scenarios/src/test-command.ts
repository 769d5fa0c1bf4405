import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, slots, TroupeError, type Model, type Provision, type Runtime } from '@troupejs/core';
import { printer, type CommandContext } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { oneLine, painter, plainText, plural } from '@troupejs/kit/text';
import { attempt } from './attempt.ts';
import { listProject } from './copy.ts';
import { junitSuite, XML_DECLARATION } from './junit.ts';
import { findScenarios, readScenario, type Scenario } from './scenario.ts';
import { onStage, type Setting } from './stage.ts';

interface Result {
  readonly name: string;
  readonly path: string;
  readonly passed: boolean;
  readonly difference?: string;
  readonly seconds: number;
}

export async function test(context: CommandContext): Promise<number> {
  const { runtime, terminal, args, flags, signal } = context;
  if (flags.model !== undefined && !flags.live)
    throw new TroupeError('usage', '--model is for --live. Add that, or leave it out.');
  const output = flags.json ? 'json' : (flags.output ?? 'text');
  const [print, paint] = [printer(context), painter(terminal.stdout, runtime.environment.env)];
  const paths = await findScenarios(args, runtime);
  const setting = { runtime, project: await listProject(runtime), isLive: flags.live === true };

  const results: Result[] = [];
  for (const path of paths) {
    const result = await runOne(path, setting, context);
    signal.throwIfAborted();
    results.push(result);
    const title = `${oneLine(result.name)} ${paint('dim', oneLine(result.path, Infinity))}`;
    if (output !== 'text') continue;
    print.styled(
      result.passed
        ? `${paint('green', '✓')} ${title}`
        : `${paint('red', '✗')} ${title}\n  ${plainText(result.difference ?? '').replaceAll('\n', '\n  ')}`,
    );
  }
  const failed = results.filter(({ passed }) => !passed).length;
  if (output === 'json') print.json({ passed: results.length - failed, failed, scenarios: results });
  else if (output === 'junit') print.text([XML_DECLARATION, ...junitSuite('troupe agent test', results)].join('\n'));
  else print.text(`${plural(results.length, 'scenario')}, ${failed} failed.`);
  return failed > 0 ? 1 : 0;
}

async function runOne(path: string, setting: Setting, context: CommandContext): Promise<Result> {
  const started = performance.now();
  const shown = displayPath(path, context.runtime.environment);
  let name = shown;
  let difference: string | undefined;
  try {
    const scenario = readScenario(path);
    name = scenario.name;
    difference = await onStage(scenario, setting, async (stage) => {
      const provide = setting.isLive ? [] : [playing(scenario, stage)];
      const options = { model: context.flags.model as string | undefined };
      return (await attempt(scenario, stage, { options, provide, signal: context.signal })).difference;
    });
  } catch (error) {
    if (!TroupeError.is(error)) throw error;
    difference = messageOf(error);
  }
  const seconds = Math.round(performance.now() - started) / 1000;
  return { name, path: shown, passed: difference === undefined, difference, seconds };
}

/** Whatever model an agent names, the script answers. */
function playing({ replies }: Scenario, stage: Runtime): Provision {
  if (!replies) throw new TroupeError('bad-scenario', 'It has no replies. Add them, or use --live.');
  const provider = stage.all(slots.provider).find(({ name }) => name === 'script');
  if (!provider) throw new TroupeError('usage', 'Scripted replies need the plugin provider-script. Switch it on.');
  const id = join(stage.environment.home, 'replies');
  writeFileSync(id, JSON.stringify(replies));
  const model: Model = { provider, id, name: 'script/scenario' };
  return (host) => host.add(slots.modelChooser, () => ({ forAgent: () => model, find: () => model }));
}
