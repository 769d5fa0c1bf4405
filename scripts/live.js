// Tries real vendors, with the caller's own keys and at the caller's cost: npm run test:live -- MODEL...
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../packages/cli/bundle/troupe.js', import.meta.url));
const PROMPT = 'Read first.txt, do as it says, and answer with the word that you find.';
const FLAGS = [
  '--permission-mode',
  'read-only',
  '--deny',
  'mcp',
  '--effort',
  'low',
  '--max-turns',
  '6',
  '--timeout',
  '180',
];

const models = process.argv.slice(2);
if (models.length === 0) {
  console.error('Name the models to try, such as: npm run test:live -- anthropic/small openai/small google/small');
  process.exit(2);
}

// Two reads in a row, so that reasoning and signatures have to be replayed.
const cwd = mkdtempSync(join(tmpdir(), 'troupe-live-'));
writeFileSync(join(cwd, 'first.txt'), 'Read second.txt.\n');
writeFileSync(join(cwd, 'second.txt'), 'The word is pelican.\n');
for (const model of models) {
  const args = [CLI, 'run', '--model', model, '--only-model', ...FLAGS, PROMPT];
  const { status, stdout } = spawnSync(process.execPath, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const hasPassed = status === 0 && /pelican/i.test(stdout);
  console.log(`${hasPassed ? 'passed' : 'FAILED'}  ${model}  ${stdout.trim()}\n`);
  if (!hasPassed) process.exitCode = 1;
}
rmSync(cwd, { recursive: true });
