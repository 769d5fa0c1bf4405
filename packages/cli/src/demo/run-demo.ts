import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { slots, TroupeError, type Plugin } from '@troupejs/core';
import { environmentWithoutSecrets, printer, type CommandContext } from '@troupejs/kit/contracts';
import { runCommandLine } from '@troupejs/runner';

/** The bundle's files lie one folder below the package's root. */
const EXAMPLE = fileURLToPath(new URL('../example', import.meta.url));
const SCRIPTED = 'script/replies.yaml';
const TASK = 'A test of this project fails. Have your team fix it.';
const APPROVED = ['--trust', '--allow', 'write(src/**)', '--allow', 'shell(node --test *)'];

export async function runDemo(context: CommandContext, plugins: readonly Plugin[]): Promise<number> {
  const { runtime, terminal, signal } = context;
  const model = usersModel(context);
  const cwd = mkdtempSync(join(tmpdir(), 'troupe-demo-'));
  cpSync(EXAMPLE, cwd, { recursive: true });

  const print = printer(context);
  print.text(
    model
      ? `Running on ${model}, your model.`
      : 'The replies are scripted, since no model is configured. The loop, the tools and the permissions are the real ones.',
  );
  print.text(
    `An OpenCode planner leads a Firebender tester, a Claude-style implementer and an fx reviewer in ${cwd}\n`,
  );

  const argv = [
    'run',
    '--agent',
    'opencode:planner',
    '--model',
    model ?? SCRIPTED,
    '--max-turns',
    '60',
    ...APPROVED,
    TASK,
  ];
  const shown = { stdin: Readable.from([]), stdout: terminal.stdout, stderr: terminal.stdout };
  const exitCode = await runCommandLine(argv, { plugins, cwd, env: runtime.environment.env, terminal: shown, signal });
  if (exitCode !== 0) return exitCode;

  // What an agent says of the tests is not evidence, least of all a scripted one.
  const env = environmentWithoutSecrets(runtime);
  if (spawnSync(process.execPath, ['--test'], { cwd, env, stdio: 'ignore', timeout: 30_000 }).status === 0) return 0;
  print.text(`\nThe test still fails. Run "node --test" in ${cwd} to see why.`);
  return 1;
}

function usersModel({ runtime, flags }: CommandContext): string | undefined {
  try {
    return runtime.get(slots.modelChooser).find('inherit', flags.model as string | undefined).name;
  } catch (error) {
    if (flags.model === undefined && TroupeError.is(error) && error.code === 'no-model') return undefined;
    throw error;
  }
}
