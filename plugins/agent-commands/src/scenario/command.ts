import { messageOf, TroupeError } from '@troupejs/core';
import { printer, type CommandContext } from '@troupejs/kit/contracts';
import { displayPath, readTextFile } from '@troupejs/kit/files';
import { oneLine, painter, plainText, plural } from '@troupejs/kit/text';
import { withScratch } from '../scratch.ts';
import { copyProject, placeIn, projectFiles } from './copy.ts';
import { asJUnit, type Result } from './junit.ts';
import { play } from './play.ts';
import { findScenarios, readScenario, type Scenario } from './scenario.ts';
import { firstDifference } from './verify.ts';

export async function test(context: CommandContext): Promise<number> {
  const { runtime, terminal, args, flags, signal } = context;
  if (flags.model !== undefined && !flags.live)
    throw new TroupeError('usage', '--model is for --live. Add that, or leave it out.');
  const output = flags.json ? 'json' : (flags.output ?? 'text');
  const [print, paint] = [printer(context), painter(terminal.stdout, runtime.environment.env)];
  const paths = await findScenarios(args, runtime);
  const files = await projectFiles(runtime);

  const results: Result[] = [];
  for (const path of paths) {
    const result = await runOne(path, files, context);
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
  else print.text(output === 'junit' ? asJUnit(results) : `${plural(results.length, 'scenario')}, ${failed} failed.`);
  return failed > 0 ? 1 : 0;
}

async function runOne(path: string, files: readonly string[], context: CommandContext): Promise<Result> {
  const started = performance.now();
  const shown = displayPath(path, context.runtime.environment);
  let name = shown;
  let difference: string | undefined;
  try {
    const scenario = readScenario(path);
    name = scenario.name;
    difference = await differenceIn(scenario, path, files, context);
  } catch (error) {
    if (!TroupeError.is(error)) throw error;
    difference = messageOf(error);
  }
  return {
    name,
    path: shown,
    passed: difference === undefined,
    difference,
    seconds: Math.round(performance.now() - started) / 1000,
  };
}

function differenceIn(
  scenario: Scenario,
  path: string,
  files: readonly string[],
  context: CommandContext,
): Promise<string | undefined> {
  return withScratch(async (scratch) => {
    await copyProject(context.runtime, files, scratch.project, scenario.files ?? {});
    const names = Object.keys(scenario.expect?.files ?? {});
    const readAll = (): Promise<(string | undefined)[]> =>
      Promise.all(names.map(async (name) => readTextFile(await placeIn(scratch.project, name))));
    const before = await readAll();
    const outcome = await play(scenario, path, scratch, context);
    const after = await readAll();
    const states = new Map(names.map((name, index) => [name, { before: before[index], after: after[index] }]));
    return firstDifference(scenario.expect ?? {}, outcome, states);
  });
}
