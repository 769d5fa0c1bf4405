import { appendFileSync, chmodSync, lstatSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { call, cleanUp } from '@troupejs/testing';
import fc from 'fast-check';
import { holds, PROPERTY_TIMEOUT } from '#test/property';
import { delegate, shell, stage } from './support.ts';

const FILES = { a: 'a\n', 'd/b': 'b\r\n', 'd/e/c': Buffer.of(0, 255, 10), shared: 'top\n-\n-\n-\n', mine: '' };

const path = fc.constantFrom('a', 'd', 'd/b', 'd/e', 'd/e/c', 'n', 'n/o', 'x y');
const count = fc.nat(99);
const command = fc.oneof(
  fc.tuple(path, count).map(([to, n]) => `echo ${n} >> '${to}'`),
  fc.tuple(path, count).map(([to, n]) => `printf '\\0\\377${n}' > '${to}'`),
  path.map((gone) => `rm -rf '${gone}'`),
  path.map((made) => `rm -f '${made}'; mkdir -p '${made}'`),
  fc.tuple(path, path).map(([from, to]) => `mv '${from}' '${to}'`),
  fc.tuple(path, path).map(([target, link]) => `rm -rf '${link}'; ln -s '${target}' '${link}'`),
  fc.tuple(path, fc.constantFrom(700, 755, 741)).map(([file, mode]) => `chmod ${mode} '${file}'`),
  count.map((n) => `{ echo top ${n}; tail -n +2 shared; } > next; mv next shared`),
);
const action = fc.oneof(
  command.map((line) => [shell(line)]),
  fc.tuple(path, count).map(([to, n]) => [call('read', { path: to }), call('write', { path: to, content: `${n}\n` })]),
  path.map((gone) => [call('delete', { path: gone })]),
);
const scenarios = (edit) => {
  const edits = fc.array(edit, { maxLength: 2 });
  const step = fc.record({ action, byChild: fc.boolean(), edits });
  return fc.array(fc.record({ steps: fc.array(step, { minLength: 1, maxLength: 4 }), afterwards: edits }), {
    minLength: 1,
    maxLength: 3,
  });
};

/** Plays the messages, with the user's edits made while the model thinks. Gives the state before each. */
async function play(messages, userEdit) {
  const steps = messages.flatMap((message) => message.steps);
  const children = steps
    .filter(({ byChild }) => byChild)
    .map(({ action: calls }, n) => [`child#${n + 1}`, [...calls, 'Done.']]);
  // So that each message has something to undo.
  const agent = messages.flatMap((message, n) => [
    ...message.steps.flatMap(({ action: calls, byChild }) => (byChild ? delegate() : calls)),
    call('write', { path: `mark-${n}`, content: '' }),
    'Done.',
  ]);
  const scene = stage({ files: FILES, script: { agent, ...Object.fromEntries(children) } });
  const starts = [];
  for (const { steps: own, afterwards } of messages) {
    starts.push(scene.state());
    const waiting = own.map(({ edits }) => edits);
    const onEvent = ({ type, message }) => {
      if (type === 'message' && message.role === 'assistant') waiting.shift()?.forEach((edit) => userEdit(edit, scene));
    };
    const { receipt, notices } = await scene.run({ onEvent });
    expect([receipt.status, notices]).toEqual(['done', []]);
    for (const edit of afterwards) userEdit(edit, scene);
  }
  return { ...scene, starts };
}

test(
  "undo and redo restore every byte, and keep the user's edits to other files and other lines",
  () =>
    holds(
      fc.asyncProperty(scenarios(fc.constantFrom('mine', 'shared')), async (messages) => {
        const added = { mine: '', shared: '' };
        const { session, state, starts } = await play(messages, (file, { workspace }) => {
          const line = `user ${added[file].length}\n`;
          added[file] += line;
          appendFileSync(workspace.path(file), line);
        });
        const withUsers = (earlier) => ({
          ...earlier,
          mine: earlier.mine.replace(/user.*/s, '') + added.mine,
          shared: earlier.shared.replace(/user.*/s, '') + added.shared,
        });
        const ends = [...starts.slice(1), state()];
        for (const start of starts.toReversed()) {
          expect([(await session('undo')).code, state()]).toEqual([0, withUsers(start)]);
        }
        for (const end of ends) expect([(await session('redo')).code, state()]).toEqual([0, withUsers(end)]);
        await cleanUp();
      }),
      12,
    ),
  PROPERTY_TIMEOUT,
);

test(
  'where both touch the same files, nothing that the user wrote is lost, and a redo reverses an undo',
  () =>
    holds(
      fc.asyncProperty(
        scenarios(fc.tuple(path, fc.constantFrom('add', 'replace', 'remove', 'chmod'))),
        async (messages) => {
          let written = 0;
          const userEdit = ([file, how], { workspace }) => {
            const [at, line] = [workspace.path(file), `<${file}:${written++}>\n`];
            try {
              if (how === 'remove' || (how === 'replace' && lstatSync(at).isSymbolicLink()))
                rmSync(at, { recursive: true });
              if (how === 'chmod') chmodSync(at, 0o750);
              else if (how !== 'remove') (how === 'add' ? appendFileSync : writeFileSync)(at, line);
            } catch {
              // The agent has left something there that this cannot be done to.
            }
          };
          const scene = await play(messages, userEdit);
          const { session, state } = scene;
          const linesInPlace = (since = 0) =>
            Object.entries(state()).flatMap(([file, content]) =>
              [...content.matchAll(/<(.*?):(\d+)>/g)]
                .filter(([, home, n]) => home === file && n >= since)
                .map(([line]) => line),
            );
          const [end, lines] = [state(), linesInPlace()];
          for (const _ of messages) await session('undo');
          expect(linesInPlace()).toEqual(expect.arrayContaining(lines));
          for (const _ of messages) await session('redo');
          expect(state()).toEqual(end);

          await session('undo');
          const since = written;
          for (const edit of messages.flatMap(({ afterwards }) => afterwards)) userEdit(edit, scene);
          const latest = linesInPlace(since);
          await session('redo');
          expect(linesInPlace(since)).toEqual(latest);
          await cleanUp();
        },
      ),
      12,
    ),
  PROPERTY_TIMEOUT,
);
