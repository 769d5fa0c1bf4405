import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Result } from '@modelcontextprotocol/sdk/types.js';
import { TroupeError, type Environment, type ToolContext, type ToolResult } from '@troupejs/core';
import type { McpServer } from '@troupejs/kit/contracts';
import type { Credentials } from '../credentials.ts';
import { Deadline } from './deadline.ts';
import { elicit } from './elicitation.ts';
import { establishedPeer, refusesHandshake, statusOf } from './established.ts';
import { listTools, type Listing, type RemoteTool } from './listing.ts';
import type { Ask, Handlers, Link, Peer } from './peer.ts';
import { listPrompts, promptText, type RemotePrompt } from './prompts.ts';
import { remoteLink } from './remote.ts';
import { RESOURCE_TOOLS } from './resources.ts';
import { toToolResult } from './result.ts';
import { StdioTransport } from './stdio.ts';

export type { RemoteTool } from './listing.ts';
export type { RemotePrompt } from './prompts.ts';

export interface SessionOptions {
  readonly server: McpServer;
  readonly environment: Environment;
  readonly credentials: Credentials;
  /** Aborts when nobody needs the server any longer. */
  readonly signal: AbortSignal;
  /** Its tools or prompts have changed. */
  readonly onChange: () => void;
  /** It was open, and has ended by itself. */
  readonly onEnd: (isExpiry: boolean) => void;
}

/** All that a server has for us. */
export interface Offerings extends Listing {
  readonly prompts: readonly RemotePrompt[];
  readonly instructions?: string;
}

const STARTUP_MS = 30_000;
const CALL_MS = 120_000;
/** However much progress it reports. */
const LONGEST_CALL_MS = 60 * 60_000;

/** One initialised exchange with a server. */
export class Session {
  private readonly peer: Peer;
  private readonly calls = new Map<ToolContext, Deadline>();
  private isOpen = false;

  /** Tries the ways that an entry leaves open, the most common first. If none works, the first fault is the one shown. */
  static async open(options: SessionOptions): Promise<Session> {
    const { transport } = options.server;
    const link = (type: 'http' | 'sse'): Link =>
      transport.type === 'stdio'
        ? new StdioTransport(transport, options.environment)
        : remoteLink(type, transport, options);
    const start = (type: 'http' | 'sse', create = establishedPeer): Promise<Session> =>
      new Session(link(type), create, options).start();
    if (transport.type === 'sse') return start('sse');
    try {
      return await start('http');
    } catch (error) {
      const mayBeOlder = transport.type === 'auto' && [400, 404, 405].includes(statusOf(error) ?? 0);
      const asNewest =
        refusesHandshake(error) && import('./newest.ts').then(({ newestPeer }) => start('http', newestPeer));
      return (asNewest || Promise.reject(error))
        .catch(() => (mayBeOlder ? start('sse') : Promise.reject(error)))
        .catch(() => Promise.reject(error));
    }
  }

  private constructor(
    private readonly link: Link,
    create: (link: Link, handlers: Handlers) => Peer,
    private readonly options: SessionOptions,
  ) {
    const { projectRoot } = options.environment;
    this.peer = create(link, {
      elicit: async (request) => {
        const [context, deadline] = [...this.calls].at(-1) ?? [];
        if (!context || !deadline) return { action: 'decline' };
        return deadline.pausedFor(elicit(request, options.server.name, context.run));
      },
      listRoots: () => ({ roots: [{ uri: pathToFileURL(projectRoot).href, name: basename(projectRoot) }] }),
      onChange: options.onChange,
      onClose: () => this.markEnded(false),
    });
  }

  async list(): Promise<Offerings> {
    const { peer } = this;
    const list = <T>(read: (ask: Ask) => Promise<T>): Promise<T> => this.within(this.startupDeadline(), read);
    const { tools, warnings } = peer.offers('tools') ? await list(listTools) : { tools: [], warnings: [] };
    const readers = peer.offers('resources')
      ? RESOURCE_TOOLS.filter(({ name }) => !tools.some((own) => own.name === name))
      : [];
    // Its tools are of use without them.
    const prompts = peer.offers('prompts') ? await list(listPrompts).catch(() => undefined) : [];
    return {
      tools: [...tools, ...readers],
      warnings: prompts ? warnings : [...warnings, 'could not list its prompts.'],
      prompts: prompts ?? [],
      instructions: peer.instructions(),
    };
  }

  async call({ name, serve }: RemoteTool, input: unknown, context: ToolContext): Promise<ToolResult> {
    const { run, callId } = context;
    const deadline = this.callDeadline(run.signal);
    const onprogress = (progress: object): void => {
      deadline.extend();
      run.emit({ type: 'custom', name: 'mcp-progress', data: { ...progress, callId } });
    };
    this.calls.set(context, deadline);
    const send = (ask: Ask): Promise<Result> => serve?.(input, ask) ?? ask('tools/call', { name, arguments: input });
    return toToolResult(await this.within(deadline, send, onprogress).finally(() => this.calls.delete(context)));
  }

  async prompt(name: string, values: Readonly<Record<string, string>>, signal?: AbortSignal): Promise<string> {
    return promptText(
      await this.within(this.callDeadline(signal), (ask) => ask('prompts/get', { name, arguments: values })),
    );
  }

  close(): Promise<void> {
    const { isOpen } = this;
    this.isOpen = false;
    return this.peer.close(isOpen);
  }

  private async start(): Promise<Session> {
    try {
      this.options.signal.throwIfAborted();
      await this.within(this.startupDeadline(), () => this.peer.connect({ timeout: LONGEST_CALL_MS }));
    } catch (error) {
      await this.close();
      throw error;
    }
    this.isOpen = true;
    return this;
  }

  private startupDeadline(): Deadline {
    return new Deadline(this.options.server.startupTimeoutMs ?? STARTUP_MS, this.options.signal);
  }

  private callDeadline(signal: AbortSignal | undefined): Deadline {
    return new Deadline(this.options.server.callTimeoutMs ?? CALL_MS, signal);
  }

  private async within<T>(
    deadline: Deadline,
    work: (ask: Ask) => Promise<T>,
    onprogress?: (progress: object) => void,
  ): Promise<T> {
    const { link, peer } = this;
    const options = { signal: deadline.signal, timeout: Math.max(LONGEST_CALL_MS, deadline.ms), onprogress };
    try {
      return await deadline.race(work((method, params) => peer.request(method, params, options)));
    } catch (error) {
      if (link instanceof StdioTransport && link.ending) throw new Error(link.ending, { cause: error });
      if (!peer.isExpiry(error)) throw error;
      this.markEnded(true);
      await this.close();
      throw new TroupeError('mcp-expired', 'It no longer knows the session.');
    }
  }

  private markEnded(isExpiry: boolean): void {
    if (this.isOpen) this.options.onEnd(isExpiry);
    this.isOpen = false;
  }
}
