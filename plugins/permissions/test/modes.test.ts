import { describe, expect, test } from '@jest/globals';
import { testAgent } from '@troupejs/testing';
import { guarded, outcomeOf } from './support.ts';

const files = { 'a.txt': 'inside', '../outside.txt': 'outside' };
const write = { path: 'new.txt', content: 'x' };

test.each([
  ['read', { path: 'a.txt' }, 'ran ran ran ran'],
  ['read', { path: '../outside.txt' }, 'asked asked asked ran'],
  ['write', write, 'refused asked ran ran'],
  ['write', { path: '../new.txt', content: 'x' }, 'refused asked asked ran'],
  ['shell', { command: 'ls' }, 'ran ran ran ran'],
  ['shell', { command: 'touch marker' }, 'refused asked asked ran'],
])('%s %j in read-only, ask, auto and full-access: %s', async (name, input, expected) => {
  const outcomes: string[] = [];
  for (const mode of ['read-only', 'ask', 'auto', 'full-access']) {
    outcomes.push((await outcomeOf(name, input, { mode }, { files })).outcome);
  }
  expect(outcomes.join(' ')).toBe(expected);
});

test.each([
  ['ALLOW', 'ran'],
  ['DENY: nobody asked for that', 'refused'],
  ['I would ALLOW it, perhaps', 'asked'],
])('in auto mode, a review that says %j means that the call %s', async (verdict, expected) => {
  const { outcome } = await outcomeOf(
    'shell',
    { command: 'touch marker' },
    { mode: 'auto' },
    { script: { review: [verdict] } },
  );
  expect(outcome).toBe(expected);
});

describe("an agent's own mode", () => {
  const loose = { mode: 'full-access', mayLoosen: true };
  test.each([
    ['loosens the default, from a trusted place', loose, {}, undefined, 'ran'],
    ['does not loosen it from any other', { mode: 'full-access' }, {}, undefined, 'asked'],
    ['does not loosen a flag', loose, { mode: 'ask' }, undefined, 'asked'],
    ['does not loosen a configured read-only', loose, {}, { mode: 'read-only' }, 'refused'],
    ['holds when it is stricter', { mode: 'read-only' }, { mode: 'full-access' }, undefined, 'refused'],
    ['can refuse what would ask', { mode: 'ask', neverAsk: true }, {}, undefined, 'refused'],
  ])('%s', async (_, permissionMode, flags, configured, expected) => {
    const options = { agents: [testAgent('a', { permissionMode })], settings: { permissions: configured } };
    expect((await outcomeOf('write', write, flags, options)).outcome).toBe(expected);
  });
});

test.each([
  ['allow', 'defer', 'ran'],
  ['allow', 'ask', 'asked'],
  ['allow', 'deny', 'refused'],
  ['ask', 'allow', 'asked'],
  ['deny', 'allow', 'refused'],
])("the user's %s and the agent's %s: the call %s", async (users, decision, expected) => {
  const agents = [testAgent('a', { permissions: [[{ decision, effect: 'write', text: 'own' }]] })];
  expect((await outcomeOf('write', write, { [users]: ['write'] }, { agents })).outcome).toBe(expected);
});

test('a rule that cannot be read stops the run before any request', async () => {
  const harness = guarded({});
  await expect(harness.run({ permissions: { deny: ['shel(rm *)'] } })).rejects.toThrow('Cannot read the deny rule');
  expect(harness.requests).toEqual([]);
});
