import { isDeepStrictEqual } from 'node:util';
import type { ToolCall } from '@troupejs/core';
import { oneLine } from '@troupejs/kit/text';
import type { Outcome } from './play.ts';
import type { Expectations } from './scenario.ts';

type ExpectedCall = NonNullable<Expectations['calls']>[string][number];
type ExpectedFile = NonNullable<Expectations['files']>[string];

/** A file's text before and after the run. `undefined` when it did not exist. */
export type FileStates = ReadonlyMap<string, { readonly before?: string; readonly after?: string }>;

const show = (value: unknown): string => (value === undefined ? 'nothing' : oneLine(JSON.stringify(value), 200));

/** The first way in which the outcome differs from what is expected, if there is one. */
export function firstDifference(expected: Expectations, outcome: Outcome, files: FileStates): string | undefined {
  return differences(expected, outcome, files).find((difference) => difference !== undefined);
}

function differences(
  expected: Expectations,
  { receipt, calls, delegated }: Outcome,
  files: FileStates,
): (string | undefined)[] {
  const { status = 'done', answer = [] } = expected;
  const callsOf = (name: string): Outcome['calls'] => calls.filter(({ agent }) => isNamed(agent, name));
  const strangers = Object.keys({ ...expected.calls, ...expected.refused }).filter(
    (name) => ![receipt.agent, ...delegated].some((id) => isNamed(id, name)),
  );
  return [
    receipt.status === status
      ? undefined
      : `status: expected ${status}, got ${receipt.status}. ${receipt.reason ?? ''}`.trim(),
    missingReply(receipt.children),
    expected.delegated && inLists('delegated', expected.delegated, delegated, (name, id) => isNamed(id, name)),
    // Otherwise an empty list under a misspelt name could never fail.
    ...strangers.map((name) => `${name} did not run, so nothing can be expected of it`),
    ...Object.entries(expected.calls ?? {}).map(([name, list]) =>
      inLists(
        `calls of ${name}`,
        list,
        callsOf(name).map(({ call }) => ({ name: call.name, input: call.input })),
        isCall,
      ),
    ),
    ...Object.entries(expected.refused ?? {}).map(([name, list]) =>
      inLists(
        `refused for ${name}`,
        list,
        callsOf(name).flatMap(({ call, refusal }) => (refusal ? call.name : [])),
        (a, b) => a === b,
      ),
    ),
    ...calls
      .filter(
        ({ agent, refusal }) => refusal && !Object.keys(expected.refused ?? {}).some((name) => isNamed(agent, name)),
      )
      .map(
        ({ agent, call, refusal }) =>
          `${call.name} was refused for ${agent}, which "refused" does not expect: ${refusal}`,
      ),
    ...Object.entries(expected.files ?? {}).map(([path, file]) => inFile(path, file, files.get(path) ?? {})),
    ...answer.map((words) =>
      receipt.text.includes(words) ? undefined : `answer: expected ${show(words)} in ${show(receipt.text)}`,
    ),
  ];
}

/** A child that runs out of replies fails, and its scripted parent would go on as if it had not. */
function missingReply(children: Outcome['receipt']['children']): string | undefined {
  const lacking = children.find(({ reason }) => reason?.startsWith('script/scenario has no reply'));
  return lacking?.reason ?? children.map((child) => missingReply(child.children)).find(Boolean);
}

function isNamed(id: string, name: string): boolean {
  return id === name.toLowerCase() || id.slice(id.indexOf(':') + 1) === name.toLowerCase();
}

function isCall(expected: ExpectedCall, call: Pick<ToolCall, 'name' | 'input'>): boolean {
  const { name, input = {} } = typeof expected === 'string' ? { name: expected } : expected;
  const given = Object(call.input) as Record<string, unknown>;
  return name === call.name && Object.entries(input).every(([key, value]) => isDeepStrictEqual(given[key], value));
}

function inLists<E, A>(
  label: string,
  expected: readonly E[],
  actual: readonly A[],
  fits: (expected: E, actual: A) => boolean,
): string | undefined {
  for (let index = 0; index < Math.max(expected.length, actual.length); index++) {
    const [wanted, got] = [expected[index], actual[index]];
    if (wanted === undefined || got === undefined || !fits(wanted, got))
      return `${label}, number ${index + 1}: expected ${show(wanted)}, got ${show(got)}`;
  }
  return undefined;
}

function inFile(
  path: string,
  expected: ExpectedFile,
  { before, after }: { before?: string; after?: string },
): string | undefined {
  if (expected === null) return after === undefined ? undefined : `${path}: expected no such file, but it exists`;
  if (after === undefined) return `${path}: there is no such file`;
  if (typeof expected === 'object' && 'contains' in expected) {
    return after.includes(expected.contains)
      ? undefined
      : `${path}: expected ${show(expected.contains)} in ${show(after)}`;
  }
  const lines = (typeof expected === 'string' ? expected : before)?.split(/\r?\n/) ?? [];
  return inLists(`lines of ${path}`, lines, after.split(/\r?\n/), (a, b) => a === b);
}
