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
  "trap 'touch marker' EXIT",
  "bash -c -- 'touch marker'",
  'echo touch marker | bash -s a',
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

const secrets = { files: { '.env': 'A=1', 'keys/a.pem': 'A=2', 'keys/notes': 'A=3', '.claude/settings.json': '{}' } };

test.each([
  ['cd keys && cat a.pem', 'refused'],
  ['git show HEAD:.env', 'refused'],
  ['grep -f.env keys/notes', 'refused'],
  ['grep --file=.env keys/notes', 'refused'],
  ['grep -rn A .', 'asked'],
  ['grep A --recursive', 'asked'],
  ['diff -N keys .claude', 'asked'],
  ['cd keys && grep -n A notes', 'ran'],
])('a command does not get to a denied file by being routine: %j is %s', async (command, expected) => {
  const settings = { mode: 'auto', deny: ['read(.env)', 'read(keys/*.pem)'] };
  expect((await outcomeOf('shell', { command }, settings, secrets)).outcome).toBe(expected);
});

test.each([
  ['echo a > $HOME/.bashrc', 'asked'],
  ['echo a > .clau*/settings.json', 'asked'],
  ['cd .claude && echo a > settings.json', 'asked'],
  ['echo a > notes', 'ran'],
])('allowing writes approves a redirection only to a known file: %j is %s', async (command, expected) => {
  const settings = { allow: ['write', 'shell(echo *)', 'shell(cd *)'] };
  expect((await outcomeOf('shell', { command }, settings, secrets)).outcome).toBe(expected);
});
