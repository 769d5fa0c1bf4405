import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { capabilitiesOf, slots } from '@troupejs/core';
import type { CheckedCall, Effect, Gate, PluginUse, Run, Tool } from '@troupejs/core';
import { call, testPlugin } from './fixtures.ts';
import { createHarness, type HarnessOptions, type RunRecord } from './harness.ts';
import { cleanUp, createWorkspace, type Workspace } from './workspace.ts';

export interface ToolExample extends Pick<HarnessOptions, 'files' | 'env' | 'settings' | 'trusted' | 'user'> {
  readonly plugins: readonly PluginUse[];
  /** The tool's name. */
  readonly tool: string;
  /** Arguments with which a call succeeds among `files`. */
  readonly input: Readonly<Record<string, unknown>>;
  /** Arguments with which a call takes ten seconds or more, if there are any. */
  readonly slowInput?: Readonly<Record<string, unknown>>;
  /** A file that the call comes upon without naming it, and text in the result that comes from that file alone. */
  readonly comesUpon?: { readonly path: string; readonly text: string };
}

export interface ToolCheck {
  readonly name: string;
  /** Rejects when the tool fails the check. It cleans up after itself. */
  readonly run: () => Promise<void>;
}

type Check = (example: ToolExample) => Promise<void>;

/** What every tool must do, for any test runner: `for (const { name, run } of toolConformance(…)) test(name, run)`. */
export function toolConformance(example: ToolExample): ToolCheck[] {
  const checks: Record<string, Check> = {
    'is declared so that every provider accepts it': isWellDeclared,
    'changes nothing before it is allowed to run': waitsForTheGates,
    'does what it declared and previewed, and no more': keepsItsWord,
    ...(example.slowInput && { 'ends soon after its run is stopped': stopsWhenTold }),
    ...(example.comesUpon && { 'leaves out what it may not read': obeysReadRules }),
  };
  return Object.entries(checks).map(([name, check]) => ({
    name: `${example.tool} ${name}`,
    run: () => check(example).finally(cleanUp),
  }));
}

async function isWellDeclared(example: ToolExample): Promise<void> {
  const { tool } = await attempt(example, () => ({ decision: 'deny', reason: 'Only looking.' }));
  assert.match(tool.name, /^[A-Za-z][\w-]{0,63}$/, 'A name has at most 64 letters, digits, "_" and "-".');
  assert.ok(tool.description.trim(), 'The description is empty.');
  assert.equal(tool.parameters.type, 'object', 'The parameters must be an object.');
  assert.equal(tool.parameters.additionalProperties, false, 'A misspelt argument must be refused, not ignored.');
  assert.ok(tool.can, 'Without `can`, the tool counts as doing everything.');
}

async function waitsForTheGates(example: ToolExample): Promise<void> {
  const { changed } = await attempt(example, async (checked, run) => {
    await checked.tool.preview?.(checked.input, run);
    return { decision: 'deny', reason: 'Only looking.' };
  });
  assert.deepEqual(changed, [], '`touches` or `preview` changed files.');
}

async function keepsItsWord(example: ToolExample): Promise<void> {
  let previewed: unknown;
  const { tool, effects, changed, record, workspace } = await attempt(example, async (checked, run) => {
    if (!checked.probe) previewed = await checked.tool.preview?.(checked.input, run);
    return { decision: 'allow' };
  });
  assert.equal(record.results[0]?.isError, false, `The example failed: ${record.results[0]?.text}`);
  const declared = effects.flatMap((effect) => (effect.type === 'unspecified' ? effect.can : effect.type));
  // A tool that writes may declare the reads that go with that.
  const beyond = declared.filter(
    (type) => type !== 'delegate' && type !== 'read' && !capabilitiesOf(tool).includes(type),
  );
  assert.deepEqual(beyond, [], 'The call touches more than `can` admits.');

  const mayWriteAnywhere =
    declared.includes('execute') ||
    declared.includes('mcp') ||
    effects.some((effect) => effect.type === 'unspecified' && effect.can === 'write');
  const written = effects.flatMap((effect) => (effect.type === 'write' ? (effect.realPath ?? effect.path) : []));
  const undeclared = changed.filter((path) => !written.includes(workspace.path(path)));
  if (!mayWriteAnywhere) assert.deepEqual(undeclared, [], 'The call changed files that it did not declare.');
  const end = record.events.find((event) => event.type === 'tool-end');
  if (tool.preview)
    assert.equal(
      JSON.stringify(end?.result.changes),
      JSON.stringify(previewed),
      'The changes differ from the preview.',
    );
}

async function stopsWhenTold(example: ToolExample): Promise<void> {
  let stoppedAt = Infinity;
  const { record } = await attempt({ ...example, input: example.slowInput ?? {} }, (checked, run) => {
    const stop = (): void => {
      stoppedAt = performance.now();
      run.stop('interrupted', 'The check stopped it.');
    };
    if (!checked.probe) setTimeout(stop, 200);
    return { decision: 'allow' };
  });
  assert.equal(record.receipt.status, 'interrupted', 'The slow call ended before it could be stopped.');
  assert.ok(performance.now() - stoppedAt < 3000, 'The call went on for more than 3 s.');
}

async function obeysReadRules(example: ToolExample): Promise<void> {
  const { path = '', text = '' } = example.comesUpon ?? {};
  const open = await attempt(example, () => ({ decision: 'allow' }));
  assert.ok(open.record.results[0]?.text.includes(text), `With no rule, the result should hold "${text}".`);
  const closed = await attempt(example, ({ effects }, run) =>
    effects.some((effect) => effect.type === 'read' && effect.path === join(run.cwd, path))
      ? { decision: 'deny', reason: 'It is private.' }
      : { decision: 'allow' },
  );
  assert.ok(!closed.record.results[0]?.text.includes(text), `The result gives away ${path}. Ask \`context.permits\`.`);
}

interface Attempt {
  readonly tool: Tool;
  readonly effects: readonly Effect[];
  readonly record: RunRecord;
  readonly workspace: Workspace;
  readonly changed: readonly string[];
}

/** Makes the example's call, in a new workspace, with `check` as the only gate. */
async function attempt(example: ToolExample, check: Gate['check']): Promise<Attempt> {
  const seen: CheckedCall[] = [];
  const watched = (checked: CheckedCall, run: Run): ReturnType<Gate['check']> => {
    seen.push(checked);
    return check(checked, run);
  };
  const gate = testPlugin('conformance', (host) =>
    host.add(slots.gate, () => ({ name: 'conformance', check: watched })),
  );
  const workspace = createWorkspace(example.files);
  const script = [call(example.tool, example.input), 'Done.'];
  const before = contentsOf(workspace.cwd);
  const record = await createHarness({
    ...example,
    files: {},
    workspace,
    script,
    plugins: [...example.plugins, gate],
  }).run();
  const after = contentsOf(workspace.cwd);
  const [checked] = seen;
  assert.ok(checked, `The call never reached the gates: ${record.results[0]?.text ?? record.receipt.reason}`);
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  return { tool: checked.tool, effects: checked.effects, record, workspace, changed };
}

function contentsOf(folder: string): Map<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [path, readFileSync(path, 'latin1')]));
}
