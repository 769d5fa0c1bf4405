import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';

const CLI = fileURLToPath(new URL('../../packages/cli/bundle/troupe.js', import.meta.url));
const PATIENCE_MS = Number(process.env.CHAT_PATIENCE_MS ?? 15_000);

export const KEY = {
  enter: '\r',
  tab: '\t',
  shiftTab: '\x1b[Z',
  escape: '\x1b[27u',
  up: '\x1b[A',
  down: '\x1b[B',
  pageDown: '\x1b[6~',
  home: '\x1b[H',
  /** @param {string} letter */
  ctrl: (letter) => String.fromCharCode(letter.charCodeAt(0) - 96),
  /** @param {string} text */
  paste: (text) => `\x1b[200~${text}\x1b[201~`,
};

/** The built CLI in a pseudo-terminal, with an emulator to read the screen from. Scripts use it too, so it is not TypeScript. */
export class Session {
  /** Every byte that the program wrote. */
  output = '';
  hasExited = false;

  /**
   * @param {readonly string[]} args
   * @param {{ cwd: string, env: Record<string, string>, columns?: number, rows?: number }} options
   */
  constructor(args, { cwd, env, columns: cols = 100, rows = 30 }) {
    this.emulator = new xterm.Terminal({ cols, rows, scrollback: 20_000, allowProposedApi: true });
    this.child = pty.spawn(process.execPath, [CLI, ...args], { name: 'xterm-256color', cols, rows, cwd, env });
    this.child.onData((data) => {
      this.output += data;
      this.emulator.write(data);
    });
    /** @type {Promise<number>} */
    this.exited = new Promise((resolve) => {
      this.child.onExit(({ exitCode }) => {
        this.hasExited = true;
        this.emulator.write('', () => resolve(exitCode));
      });
    });
  }

  /** What is visible. */
  get screen() {
    return this.textFrom(this.emulator.buffer.active.baseY);
  }

  /** The scrollback and the screen. */
  get all() {
    return this.textFrom(0);
  }

  /** @param {string[]} keys */
  press(...keys) {
    this.child.write(keys.join(''));
  }

  /** @param {string} text */
  send(text) {
    // A paste is not completed, and attaches nothing.
    this.press(text.includes('@') ? `${text} ` : KEY.paste(text), KEY.enter);
  }

  /**
   * @param {number} columns
   * @param {number} rows
   */
  resize(columns, rows) {
    this.emulator.resize(columns, rows);
    this.child.resize(columns, rows);
  }

  /**
   * Waits for something to be on the screen, and gives the screen.
   * @param {string | RegExp | ((screen: string) => boolean)} wanted
   */
  async sees(wanted) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10)) {
      const { screen } = this;
      if (this.emulator.modes.synchronizedOutputMode) continue;
      if (
        typeof wanted === 'string' ? screen.includes(wanted) : 'test' in wanted ? wanted.test(screen) : wanted(screen)
      ) {
        return screen;
      }
    }
    throw new Error(`Never saw ${String(wanted)}. The terminal holds:\n${this.all.split('\n').slice(-70).join('\n')}`);
  }

  /** Waits for `text`, and for the run to be over. @param {string} text */
  settles(text) {
    return this.sees((screen) => screen.includes(text) && !screen.includes('esc interrupts'));
  }

  /** Waits until the question with this text takes keys, and presses them. @param {string} text @param {string[]} keys */
  async answers(text, ...keys) {
    const screen = await this.sees((now) => now.includes(text) && now.includes('enter confirms'));
    this.press(...keys);
    return screen;
  }

  async kill() {
    if (!this.hasExited) this.child.kill('SIGKILL');
    await this.exited;
  }

  /** @param {number} first */
  textFrom(first) {
    const buffer = this.emulator.buffer.active;
    const rows = Array.from({ length: buffer.length - first }, (_, row) => buffer.getLine(first + row));
    return rows
      .map((line) => line?.translateToString().trimEnd())
      .join('\n')
      .trimEnd();
  }
}
