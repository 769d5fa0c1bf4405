import { expect, test } from '@jest/globals';
import { outcomeOf } from './support.ts';

test.each([
  ...[';', '&&', '||', '|', '&', '\n'].map((operator) => `echo a ${operator} touch marker`),
  'echo a > marker',
  'echo a >> marker',
  'echo a &> marker',
  'echo $(touch marker)',
  'echo "`touch marker`"',
  'echo <(touch marker)',
  'echo ${x:-$(touch marker)}',
  'echo $((1 + $(touch marker)))',
  'echo <<END\n$(touch marker)\nEND',
  'PATH=. echo a',
  "bash -c 'echo a'",
  '(echo a; touch marker)',
  'echo() { touch marker; }; echo a',
  'echoes a',
  '$x a',
  'echo "unclosed',
])('allowing only echo does not approve %j', async (command) => {
  const { outcome, workspace } = await outcomeOf('shell', { command }, { allow: ['shell(echo *)'] });
  expect([outcome, workspace.exists('marker')]).toEqual(['asked', false]);
});

test.each(['echo', "echo 'a>b; touch marker'", 'echo a && echo b', 'echo a 2>&1', 'echo a 2>/dev/null'])(
  'allowing only echo approves %j',
  async (command) => {
    const { outcome, workspace } = await outcomeOf('shell', { command }, { allow: ['shell(echo *)'] });
    expect([outcome, workspace.exists('marker')]).toEqual(['ran', false]);
  },
);

test.each([
  'touch marker',
  'true && touch marker',
  'echo $(touch marker)',
  '/usr/bin/touch marker',
  "t'ouch' marker",
  'env A=1 touch marker',
  "bash -c 'touch marker'",
  'c=touch; $c marker',
])('denying touch refuses %j, even with full access', async (command) => {
  const { outcome, workspace } = await outcomeOf(
    'shell',
    { command },
    { mode: 'full-access', deny: ['shell(touch *)'] },
  );
  expect([outcome, workspace.exists('marker')]).toEqual(['refused', false]);
});

test.each(['cat .env', 'cat < .env', 'echo a > locked/file'])('rules about files also refuse %j', async (command) => {
  const settings = { mode: 'full-access', deny: ['read(.env)', 'write(locked/**)'] };
  const { outcome } = await outcomeOf('shell', { command }, settings, { files: { '.env': 'A=1' } });
  expect(outcome).toBe('refused');
});
