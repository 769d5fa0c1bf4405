import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expand, type Client, type Variables } from './clients.ts';
import type { Entry, ModelServer, Script } from './model-server.ts';
import { clientCpuSeconds, clientRssMib, killClients } from './processes.ts';

const KEPT_OUTPUT = 20_000;
const SAMPLE_MS = 15;

/** The client lacks the feature, which is no failure. */
export class Unsupported extends Error {}

export interface Launch {
  readonly spawned: number;
  readonly wallMs: number;
  readonly cpuSeconds: number;
  readonly peakRssMib: number;
  readonly code: number | string;
  readonly timedOut: boolean;
  readonly stdout: string;
  readonly stderr: string;
  readonly main: readonly Entry[];
  readonly children: readonly Entry[];
  readonly side: number;
  /** Of all requests, where they are kept. */
  readonly bodies: readonly string[];
}

export interface Bench {
  readonly server: ModelServer;
  readonly variables: Variables;
  onOutput?(text: string): void;
}

/** A new home and git project for one client, and the means to launch it there. */
export class Trial {
  private readonly root = mkdtempSync('/tmp/trial-');
  readonly project = join(this.root, 'project');
  private readonly variables: Variables;
  private readonly env: Record<string, string>;

  constructor(
    readonly client: Client,
    private readonly bench: Bench,
  ) {
    const [HOME, TMPDIR, PROJECT] = [join(this.root, 'home'), join(this.root, 'tmp'), this.project];
    for (const folder of [HOME, TMPDIR, PROJECT]) mkdirSync(folder);
    const PROMPT = 'Do the benchmark task.';
    this.variables = { ...bench.variables, HOME, PROJECT, INSTALL: client.install, URL: bench.server.url, PROMPT };
    this.env = {
      HOME,
      TMPDIR,
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
    };
    for (const [name, value] of Object.entries(client.env ?? {})) this.env[name] = this.expand(value);

    this.git('init');
    this.write('README.md', '# Sample project\n');
    for (const [file, content] of Object.entries(client.files ?? {})) {
      this.write(this.expand(file), this.expand(Array.isArray(content) ? content.join('\n') : JSON.stringify(content)));
    }
  }

  /** `file` is relative to the project. It gives the absolute path. */
  write(file: string, text: string): string {
    const path = resolve(this.project, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }

  /** In the client's own format. */
  writeAgent(agent: { NAME: string; DESCRIPTION: string; BODY: string }): void {
    const { agentFile } = this.client;
    if (!agentFile) throw new Unsupported();
    this.write(this.expand(agentFile.path, agent), this.expand(agentFile.text, agent));
  }

  async launch(script: Script, { timeoutMs = 60_000, resume = false, keepsBodies = false } = {}): Promise<Launch> {
    const args = (resume ? this.client.resumeArgs : this.client.args)?.map((each) => this.expand(each));
    if (!args) throw new Unsupported();
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message', 'Sample');
    const log = this.bench.server.play(script, { keepsBodies });
    const seen = { stdout: '', stderr: '', peakRssMib: 0, timedOut: false };
    const [cpuBefore, spawned] = [clientCpuSeconds(), performance.now()];
    const child = spawn(this.expand(this.client.command), args, {
      cwd: this.project,
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].on('data', (data: Buffer) => (seen[name] = (seen[name] + data.toString()).slice(-KEPT_OUTPUT)));
    }
    const sampler = setInterval(() => (seen.peakRssMib = Math.max(seen.peakRssMib, clientRssMib())), SAMPLE_MS);
    const deadline = setTimeout(() => {
      seen.timedOut = true;
      killClients();
    }, timeoutMs);
    const [code, signal] = await once(child, 'exit').finally(() => [sampler, deadline].forEach(clearTimeout));
    const wallMs = performance.now() - spawned;
    // Whatever it left running.
    killClients();
    await sleep(50);
    this.bench.onOutput?.(`${seen.stdout}\n--- stderr\n${seen.stderr}`);
    const of = (kind: Entry['kind']): Entry[] => log.filter((entry) => entry.kind === kind);
    const bodies = log.flatMap(({ body }) => body ?? []);
    const requests = { main: of('main'), children: of('child'), side: of('side').length, bodies };
    return { ...seen, ...requests, spawned, wallMs, cpuSeconds: clientCpuSeconds() - cpuBefore, code: code ?? signal };
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true });
  }

  private expand(text: string, more?: Variables): string {
    return expand(text, { ...this.variables, ...more });
  }

  private git(...args: string[]): void {
    // A collection in the background would take time from the client.
    const settings = ['user.name=bench', 'user.email=bench@example.invalid', 'gc.auto=0'].flatMap((each) => [
      '-c',
      each,
    ]);
    execFileSync('git', [...settings, ...args], { cwd: this.project, env: this.env, stdio: 'ignore' });
  }
}
