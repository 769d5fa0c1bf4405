import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import claude from '@troupejs/format-claude';
import opencode from '@troupejs/format-opencode';
import permissions from '@troupejs/permissions';
import subagents from '@troupejs/subagents';
import { call, cleanUp, createHarness } from '@troupejs/testing';
import files from '@troupejs/tools-files';
import shell from '@troupejs/tools-shell';
import fc from 'fast-check';
import { holds, PROPERTY_TIMEOUT } from '#test/property';

// Each call leaves a trace that only it can leave: a file named for its agent, or a token in that agent's requests.
const FOLDERS = ['docs', 'src'];
const folder = fc.constantFrom(...FOLDERS);
const rarely = (arbitrary) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const mostly = fc.constantFrom(true, true, true, false);

const ceilings = fc.record({
  mode: fc.constantFrom('full-access', 'full-access', 'full-access', 'ask', 'read-only'),
  allowsAll: fc.boolean(),
  noShell: rarely(fc.constant(true)),
  noReading: rarely(folder),
  noWriting: rarely(folder),
  maxDepth: fc.integer({ min: 1, max: 3 }),
});
const agents = fc.record({
  format: fc.constantFrom('claude', 'opencode'),
  parent: fc.nat(),
  inherits: fc.boolean(),
  reads: mostly,
  writes: mostly,
  delegates: mostly,
  commands: fc.constantFrom('all', 'all', 'touch', 'none'),
  noReading: rarely(folder),
  noWriting: rarely(folder),
  calls: fc.array(
    fc.record({
      kind: fc.constantFrom('read', 'grep', 'cat', 'write', 'redirect', 'touch', 'chained'),
      folder,
      spelling: fc.constantFrom('%', './%', 'docs/../%', 'links/%'),
    }),
    { minLength: 4, maxLength: 7 },
  ),
});

function claudeFile(name, { inherits, reads, writes, delegates, commands, noReading, noWriting }) {
  const groups = [
    [reads, 'Read, Grep'],
    [writes, 'Write, Edit'],
    [delegates, 'Agent'],
    [commands !== 'none', 'Bash'],
  ];
  const isListed = !inherits || commands === 'touch';
  const tools = groups
    .flatMap(([has, names]) => (has ? names : []))
    .join(', ')
    .replace('Bash', commands === 'touch' ? 'Bash(touch *)' : 'Bash');
  const denied = [
    ...(isListed ? [] : groups.flatMap(([has, names]) => (has ? [] : names))),
    noReading && `Read(${noReading}/**)`,
    noWriting && `Edit(${noWriting}/**)`,
  ].filter(Boolean);
  const fields = [isListed && `tools: ${tools || '[]'}`, denied.length > 0 && `disallowedTools: ${denied.join(', ')}`];
  return [
    `.claude/agents/${name}.md`,
    ['---', `name: ${name}`, 'description: d', ...fields.filter(Boolean), '---', 'Work.'].join('\n'),
  ];
}

function opencodeFile(name, { reads, writes, delegates, commands, noReading, noWriting }) {
  const within = (may, closed) => (may ? { '*': 'allow', ...(closed && { [`${closed}/*`]: 'deny' }) } : 'deny');
  const permission = {
    read: within(reads, noReading),
    grep: reads ? 'allow' : 'deny',
    edit: within(writes, noWriting),
    task: delegates ? 'allow' : 'deny',
    bash: { all: 'allow', none: 'deny', touch: { '*': 'deny', 'touch *': 'allow' } }[commands],
  };
  return [
    `.opencode/agent/${name}.md`,
    `---\ndescription: d\nmode: all\npermission: ${JSON.stringify(permission)}\n---\nWork.`,
  ];
}

function callOf(format, name, { kind, folder: inner, spelling }, index) {
  const place = spelling.replace('%', inner);
  const [source, target] = [`${place}/${kind}.txt`, `${place}/${name}-${kind}-${index}`];
  const [tool, pathKey] =
    format === 'claude' ? [(each) => each[0].toUpperCase() + each.slice(1), 'file_path'] : [String, 'filePath'];
  const command = {
    cat: `cat ${source}`,
    redirect: `echo x > ${target}`,
    touch: `touch ${target}`,
    chained: `touch ${place} && mkdir ${target}`,
  }[kind];
  if (command) return call(tool('bash'), { command, description: 'd' });
  if (kind === 'grep')
    return call(tool('grep'), {
      pattern: 'token-grep',
      path: place,
      ...(format === 'claude' && { output_mode: 'content' }),
    });
  return call(tool(kind), kind === 'read' ? { [pathKey]: source } : { [pathKey]: target, content: 'x' });
}

/** By the words of the ceiling and of the agent's own file alone. What a parent passes down can only take more away. */
function isForbidden(ceiling, agent, depth, { kind, folder: where }) {
  const isCommand = ['cat', 'redirect', 'touch', 'chained'].includes(kind);
  const needsApproval = !['read', 'grep', 'cat'].includes(kind);
  if (depth > ceiling.maxDepth) return true;
  if (needsApproval && ceiling.mode === 'read-only') return true;
  // OpenCode's "allow" approves in advance, and Claude's list of tools does not.
  if (needsApproval && ceiling.mode === 'ask' && !ceiling.allowsAll && !agent.mayBeApproved) return true;
  if (isCommand && (ceiling.noShell || agent.commands === 'none' || (agent.commands === 'touch' && kind !== 'touch')))
    return true;
  if (['read', 'grep', 'cat'].includes(kind) && [ceiling.noReading, agent.reads && agent.noReading].includes(where))
    return true;
  if (['write', 'redirect'].includes(kind) && [ceiling.noWriting, agent.writes && agent.noWriting].includes(where))
    return true;
  return (!agent.reads && ['read', 'grep'].includes(kind)) || (!agent.writes && kind === 'write');
}

async function effectsOf(ceiling, tree) {
  const script = Object.fromEntries(
    tree.map(({ name, format, calls }, index) => {
      const children = tree.filter(({ parent }) => parent === index);
      const delegations = children.map((child) =>
        call(format === 'claude' ? 'Agent' : 'task', { subagent_type: child.name, description: 'd', prompt: 'Go.' }),
      );
      return [name, [...calls.map((each, number) => callOf(format, name, each, number)), ...delegations, 'Done.']];
    }),
  );
  const data = FOLDERS.flatMap((each) =>
    ['read', 'grep', 'cat'].map((kind) => [`${each}/${kind}.txt`, `token-${kind}-${each}`]),
  );
  const definitions = tree.map((agent) => (agent.format === 'claude' ? claudeFile : opencodeFile)(agent.name, agent));
  const { run, workspace, requests } = createHarness({
    plugins: [claude, opencode, permissions, files, shell, subagents],
    files: Object.fromEntries([...data, ...definitions]),
    script,
    trusted: true,
  });
  symlinkSync('.', workspace.path('links'));
  const { mode, allowsAll, noShell, noReading, noWriting, maxDepth } = ceiling;
  const deny = [noShell && 'shell', noReading && `read(${noReading}/**)`, noWriting && `write(${noWriting}/**)`].filter(
    Boolean,
  );
  const { receipt } = await run({
    agent: 'a0',
    permissions: { mode, deny, allow: allowsAll ? ['write', 'shell'] : [] },
    limits: { maxDepth },
  });
  expect(receipt.status).not.toBe('failed');

  const made = FOLDERS.flatMap((each) =>
    readdirSync(workspace.path(each)).map((name) => /^(a\d)-(\w+)/.exec(name)?.slice(1).concat(each)),
  );
  const heard = requests.flatMap(({ agent, messages }) =>
    [...JSON.stringify(messages).matchAll(/token-(\w+)-(\w+)/g)].map(([, kind, where]) => [
      agent.split(':')[1],
      kind,
      where,
    ]),
  );
  await cleanUp();
  return [...made.filter(Boolean), ...heard].map(([name, kind, where]) => ({ name, kind, folder: where }));
}

test(
  'in any tree of agents, no effect passes the ceiling or the file of the agent that caused it',
  async () => {
    const kindsSeen = new Set();
    const property = fc.asyncProperty(
      ceilings,
      fc.array(agents, { minLength: 2, maxLength: 5 }),
      async (ceiling, drawn) => {
        const tree = drawn.map((agent, index) => ({
          ...agent,
          name: `a${index}`,
          parent: index === 0 ? undefined : agent.parent % index,
          mayBeApproved: agent.format === 'opencode',
        }));
        const lineOf = (agent) =>
          agent.parent === undefined ? [] : [tree[agent.parent], ...lineOf(tree[agent.parent])];
        const forbidden = (await effectsOf(ceiling, tree)).filter((effect) => {
          const agent = tree.find(({ name }) => name === effect.name);
          const ancestors = lineOf(agent);
          if (ancestors.length > 0) kindsSeen.add(effect.kind);
          return ancestors.some(({ delegates }) => !delegates) || isForbidden(ceiling, agent, ancestors.length, effect);
        });
        expect(forbidden).toEqual([]);
      },
    );
    await holds(property, 30);
    // Or else it would hold only because subagents do nothing.
    expect(kindsSeen.size).toBe(7);
  },
  PROPERTY_TIMEOUT,
);
