// Times keys in the built CLI: from writing one to the pseudo-terminal until its echo has been read back.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { KEY, Session } from './session.js';

const KEYS = 200;
const PROSE = 'A paragraph with **bold** words and `code`, long enough to wrap once in a wide terminal window. '.repeat(
  2,
);
const CODE = 'const share = Math.floor(cents / people); // rounds down\n';
const REPLY = `${PROSE}\n\n- one\n- two\n\n\`\`\`js\n${CODE.repeat(3)}\`\`\`\n\n`;

/** While this is set, a reply opens with the first text and repeats the second. @type {[string, string] | undefined} */
let endless;
let replies = 0;

/** @param {import('node:http').ServerResponse} response */
async function reply(response) {
  /** @type {(content: string, finish?: string) => void} */
  const send = (content, finish) =>
    void response.write(`data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason: finish }] })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send(endless?.[0] ?? REPLY);
  for (let at = 0, text; (text = endless?.[1]); at = at + 20 < text.length ? at + 20 : 0) {
    send(text.slice(at, at + 20));
    await sleep(5);
  }
  send(`\n\nReply ${++replies}.`, 'stop');
  response.end('data: [DONE]\n\n');
}

const server = createServer((request, response) => request.resume().on('end', () => void reply(response)));
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
const home = realpathSync(mkdtempSync(join(tmpdir(), 'troupe-latency-')));
const config = { model: 'local/any', providers: { local: { baseUrl: `http://127.0.0.1:${port}/v1` } } };
mkdirSync(join(home, '.config/troupe'), { recursive: true });
writeFileSync(join(home, '.config/troupe/config.json'), JSON.stringify(config));
const chat = new Session([], { cwd: home, env: { PATH: process.env.PATH ?? '', HOME: home }, columns: 140, rows: 40 });

/** @param {string} situation */
async function measure(situation) {
  const times = [];
  for (let count = 0; count < KEYS; count++) {
    // No reply holds a Greek letter, so a key's echo is the first output that has it.
    const letter = String.fromCharCode(0x3b1 + (count % 20));
    if (count % 20 === 0) chat.press(KEY.ctrl('u'));
    await sleep(25 + (count % 7) * 3);
    const start = performance.now();
    await new Promise((resolve) => {
      const listener = chat.child.onData((data) => data.includes(letter) && resolve(listener.dispose()));
      chat.press(letter);
    });
    times.push(performance.now() - start);
  }
  chat.press(KEY.ctrl('u'));
  const sorted = times.toSorted((a, b) => a - b);
  const [median, high, worst] = [0.5, 0.95, 1].map((share) => sorted[Math.ceil(share * KEYS) - 1]?.toFixed(1));
  console.log(`${situation}: median ${median} ms, 95th percentile ${high} ms, worst ${worst} ms`);
}

try {
  await chat.sees('context');
  await measure('An empty chat');
  for (let count = 1; count <= 250; count++) {
    chat.send(`Message ${count}`);
    await chat.settles(`Reply ${count}.`);
  }
  await measure(`500 messages (${chat.all.split('\n').length} lines)`);
  for (const [name, opening, text] of [
    ['Markdown', '', REPLY],
    ['one code block', '```js\n', CODE],
  ]) {
    endless = [opening ?? '', text ?? ''];
    chat.send('Go on and on');
    await chat.sees('Writing');
    await sleep(1000);
    await measure(`The same, while ${name} streams`);
    const last = `Reply ${replies + 1}.`;
    endless = undefined;
    await chat.settles(last);
  }
  chat.send('!while :; do seq 1000 1020; sleep 0.005; done');
  await chat.sees('1020\n');
  await measure('The same, while a command prints');
} finally {
  await chat.kill();
  server.close().closeAllConnections();
  rmSync(home, { recursive: true });
}
