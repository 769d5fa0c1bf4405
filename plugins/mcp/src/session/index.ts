import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ElicitRequestSchema,
  ResultSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { TroupeError, type Environment, type ToolContext, type ToolResult } from '@troupejs/core';
import type { McpServer } from '@troupejs/kit/contracts';
import type { Credentials } from '../credentials.ts';
import { VERSION } from '../version.ts';
import { Deadline } from './deadline.ts';
import { elicit } from './elicitation.ts';
import { listTools, type Listing } from './listing.ts';
import { remoteTransport } from './remote.ts';
import { toToolResult } from './result.ts';
import { StdioTransport } from './stdio.ts';

export type { RemoteTool } from './listing.ts';

export interface SessionOptions {
  readonly server: McpServer;
  readonly environment: Environment;
  readonly credentials: Credentials;
  /** Aborts when nobody needs the server any longer. */
  readonly signal: AbortSignal;
  /** Its tools have changed. */
  readonly onChange: () => void;
  /** It was open, and has ended by itself. */
  readonly onEnd: (isExpiry: boolean) => void;
}

const STARTUP_MS = 30_000;
const CALL_MS = 120_000;
/** However much progress it reports. */
const LONGEST_CALL_MS = 60 * 60_000;
const FAREWELL_MS = 1000;

/** One initialised exchange with a server. */
export class Session {
  private readonly client = new Client(
    { name: 'troupe', version: VERSION },
    { capabilities: { elicitation: { form: { applyDefaults: true } } } },
  );
  private readonly calls = new Map<ToolContext, Deadline>();
  private isOpen = false;

  static async open(options: SessionOptions): Promise<Session> {
    const { transport } = options.server;
    if (transport.type === 'stdio')
      return new Session(new StdioTransport(transport, options.environment), options).start();
    const over = (type: 'http' | 'sse'): Promise<Session> =>
      new Session(remoteTransport(type, transport, options), options).start();
    if (transport.type !== 'auto') return over(transport.type);
    return over('http').catch((error: unknown) => {
      if (error instanceof StreamableHTTPError && [400, 404, 405].includes(error.code ?? 0))
        return over('sse').catch(() => Promise.reject(error));
      throw error;
    });
  }

  private constructor(
    private readonly transport: Transport,
    private readonly options: SessionOptions,
  ) {
    const { client } = this;
    client.setNotificationHandler(ToolListChangedNotificationSchema, options.onChange);
    client.setRequestHandler(ElicitRequestSchema, async ({ params }) => {
      const [context, deadline] = [...this.calls].at(-1) ?? [];
      return context && deadline
        ? deadline.pausedFor(elicit(params, options.server.name, context.run))
        : { action: 'decline' };
    });
    client.onclose = () => this.markEnded(false);
    // The older transport would open a new stream by itself, to a session that was never initialised.
    client.onerror = (error) => void (error instanceof SseError && this.isOpen && client.close());
  }

  listTools(): Promise<Listing> {
    if (!this.client.getServerCapabilities()?.tools) return Promise.resolve({ tools: [], warnings: [] });
    return this.within(this.startupDeadline(), ({ signal }) =>
      listTools((cursor) =>
        this.client.request({ method: 'tools/list', params: { cursor } }, ResultSchema, {
          signal,
          timeout: LONGEST_CALL_MS,
        }),
      ),
    );
  }

  async call(name: string, input: unknown, context: ToolContext): Promise<ToolResult> {
    const { run, callId } = context;
    const { callTimeoutMs = CALL_MS } = this.options.server;
    const deadline = new Deadline(callTimeoutMs, run.signal);
    const onprogress = (progress: object): void => {
      deadline.extend();
      run.emit({ type: 'custom', name: 'mcp-progress', data: { ...progress, callId } });
    };
    this.calls.set(context, deadline);
    const request = { method: 'tools/call', params: { name, arguments: input } };
    const timeout = Math.max(LONGEST_CALL_MS, deadline.ms);
    // Parsed here and not by the SDK, which would refuse a whole result for one kind of content that it does not know.
    const result = this.within(deadline, ({ signal }) =>
      this.client.request(request, ResultSchema, { signal, timeout, onprogress }),
    );
    return toToolResult(await result.finally(() => this.calls.delete(context)));
  }

  async close(): Promise<void> {
    const { transport, isOpen } = this;
    this.isOpen = false;
    if (isOpen && transport instanceof StreamableHTTPClientTransport) {
      await new Deadline(FAREWELL_MS).race(transport.terminateSession()).catch(() => undefined);
    }
    await transport.close();
  }

  private async start(): Promise<Session> {
    try {
      this.options.signal.throwIfAborted();
      await this.within(this.startupDeadline(), () =>
        this.client.connect(this.transport, { timeout: LONGEST_CALL_MS }),
      );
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

  private async within<T>(deadline: Deadline, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    const { transport } = this;
    try {
      return await deadline.race(work(deadline));
    } catch (error) {
      if (transport instanceof StdioTransport && transport.ending) throw new Error(transport.ending, { cause: error });
      if (!(error instanceof StreamableHTTPError && error.code === 404 && this.transport.sessionId)) throw error;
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
