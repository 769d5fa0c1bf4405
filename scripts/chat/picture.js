// Makes docs/chat.svg: the built CLI runs the example team on its scripted replies, and the terminal is drawn as it is.
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { KEY, Session } from './session.js';
import { toSvg } from './svg.js';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'troupe-picture-')));
const cwd = join(home, 'example');
cpSync(new URL('../../packages/cli/example', import.meta.url), cwd, { recursive: true });
const env = { PATH: process.env.PATH ?? '', HOME: home, COLORTERM: 'truecolor' };
const args = ['--agent', 'planner', '--model', 'script/replies.yaml', '--trust', '--allow', 'write(src/**)'];
const chat = new Session(args, { cwd, env, columns: 104, rows: 60 });
try {
  await chat.sees('context');
  chat.send('A test of this project fails. Have your team fix it.');
  await chat.answers('$ node --test', KEY.enter);
  await chat.sees((screen) => screen.includes('I may only read') && screen.includes('enter confirms'));
  writeFileSync(new URL('../../docs/chat.svg', import.meta.url), toSvg(chat.emulator));
} finally {
  await chat.kill();
  rmSync(home, { recursive: true });
}
