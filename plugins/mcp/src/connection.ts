import { messageOf, TroupeError, type ToolContext, type ToolResult } from '@troupejs/core';
import type { McpServer, McpServerStatus } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { oneLine } from '@troupejs/kit/text';
import type { RemotePrompt, RemoteTool, Session, SessionOptions } from './session/index.ts';

/** A server that dies is started again at its next use, until it has been started this often. */
const MOST_STARTS = 4;

/** One server over time: started at first need, and again after it has died. */
export class Connection {
  readonly server: McpServer;
  state: McpServerStatus['state'] = 'idle';
  tools: readonly RemoteTool[] = [];
  prompts: readonly RemotePrompt[] = [];
  instructions: string | undefined;
  /** Why it has no tools, and what was wrong with those that it has. */
  problem: string | undefined;
  warnings: readonly string[] = [];
  private session: Promise<Session> | undefined;
  private listing: Promise<void> | undefined;
  private starts = 0;
  private readonly closing = new AbortController();

  constructor(private readonly options: Omit<SessionOptions, 'signal' | 'onEnd'>) {
    this.server = options.server;
    options.credentials.noteSecretsOf(options.server.transport);
  }

  /** Brings `tools` up to date. A failure is not thrown, but kept in `problem`. */
  update(): Promise<void> {
    // The user may have logged in since.
    if (this.state === 'needs-login') this.listing = undefined;
    return (this.listing ??= this.list());
  }

  async call(tool: RemoteTool, input: unknown, context: ToolContext): Promise<ToolResult> {
    const attempt = async (): Promise<ToolResult> => (await this.connect()).call(tool, input, context);
    try {
      // Only a call that the server turned away unread is sent again: any other may have taken effect.
      return await attempt().catch((error: unknown) =>
        codeOf(error) === 'mcp-expired' ? attempt() : Promise.reject(error),
      );
    } catch (error) {
      context.run.signal.throwIfAborted();
      const message = this.describe(error);
      if (codeOf(error) === 'mcp-login') context.run.emit({ type: 'notice', severity: 'warning', message });
      throw new Error(message, { cause: error });
    }
  }

  async prompt(name: string, values: Readonly<Record<string, string>>, signal: AbortSignal): Promise<string> {
    try {
      return await (await this.connect()).prompt(name, values, signal);
    } catch (error) {
      throw new TroupeError('mcp-prompt', this.describe(error), { cause: error });
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.session?.then(
      (session) => session.close(),
      () => undefined,
    );
  }

  private async list(): Promise<void> {
    const attempt = async (): ReturnType<Session['list']> => (await this.connect()).list();
    try {
      // A server that worked, and has died over this list, is owed the same new start as one that died in a call.
      const { tools, warnings, prompts, instructions } = await attempt().catch((error: unknown) =>
        this.tools.length > 0 && this.state === 'idle' ? attempt() : Promise.reject(error),
      );
      this.warnings = warnings.map((warning) => `The MCP server "${this.server.name}" ${warning}`);
      [this.prompts, this.instructions] = [prompts, instructions];
      [this.tools, this.state, this.problem] = [tools, 'ready', undefined];
    } catch (error) {
      this.tools = [];
      this.fail(error);
    }
  }

  private connect(): Promise<Session> {
    return (this.session ??= this.start().catch((error: unknown) => {
      this.session = undefined;
      this.fail(error);
      throw error;
    }));
  }

  private async start(): Promise<Session> {
    if (this.starts >= MOST_STARTS) throw new Error(`It has stopped ${MOST_STARTS} times, and is not started again.`);
    this.state = 'starting';
    const { Session } = await import('./session/index.ts');
    const session = await Session.open({
      ...this.options,
      signal: this.closing.signal,
      onChange: () => {
        this.listing = undefined;
        this.options.onChange();
      },
      onEnd: (isExpiry) => {
        [this.session, this.state] = [undefined, 'idle'];
        if (!isExpiry) this.starts++;
      },
    });
    [this.state, this.problem] = ['ready', undefined];
    return session;
  }

  private fail(error: unknown): void {
    const needsLogin = codeOf(error) === 'mcp-login';
    const { path } = this.server.origin;
    const advice = path && !needsLogin ? ` Check its entry in ${displayPath(path, this.options.environment)}.` : '';
    [this.state, this.problem] = [needsLogin ? 'needs-login' : 'failed', this.describe(error) + advice];
  }

  private describe(error: unknown): string {
    const { name } = this.server;
    if (codeOf(error) === 'mcp-login') return `The MCP server "${name}" ${messageOf(error)}`;
    return `The MCP server "${name}" failed: ${oneLine(messageOf(error), 1000).replace(/(?<![.!?…])$/, '.')}`;
  }
}

function codeOf(error: unknown): string | undefined {
  return TroupeError.is(error) ? error.code : undefined;
}
