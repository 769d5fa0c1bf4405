import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { AgentContext, McpServer, SessionInfo } from '@agentclientprotocol/sdk';
import { TroupeError, type Runtime } from '@troupejs/core';
import { mcpStatusSlot, openConversation, projectOpenerSlot, sessionStoreSlot } from '@troupejs/kit/contracts';
import type { CommandContext } from '@troupejs/kit/contracts';
import { provideUser } from './approval.ts';
import { Editor } from './editor.ts';
import { explained, notOpen } from './errors.ts';
import { provideServers } from './mcp-servers.ts';
import { Session } from './session.ts';

const NO_MCP = "The editor's MCP servers are not used, because the mcp plugin is off.";

interface Opening {
  readonly cwd: string;
  readonly mcpServers?: readonly McpServer[];
  /** Of a saved session. */
  readonly sessionId?: string;
}

/** The editor's open sessions. Each has a runtime of its own, with the configuration and the trust of its folder. */
export class Sessions {
  /** Whether the editor has said that it can show a form. */
  hasForms = false;
  private readonly byId = new Map<string, Session>();

  constructor(private readonly context: CommandContext) {}

  open({ cwd, mcpServers = [], sessionId }: Opening, client: AgentContext): Promise<Session> {
    return explained(this.context.runtime, async () => {
      if (sessionId !== undefined) await this.close(sessionId);
      const runtime = await this.runtimeIn(cwd);
      try {
        const editor: Editor = new Editor(client, runtime, () => id);
        const options = { ...this.context.runOptions, resume: sessionId };
        const opened = await openConversation(runtime, options, [
          provideUser(editor, this.hasForms),
          provideServers(mcpServers),
        ]);
        const id = sessionId ?? opened.conversation.id;
        const unused = mcpServers.length > 0 && !runtime.find(mcpStatusSlot) ? [NO_MCP] : [];
        const session = new Session(id, runtime, { ...opened, warnings: [...opened.warnings, ...unused] }, editor);
        // An agent that cannot be found fails here, while there is still nothing to keep.
        await session.modes();
        this.byId.set(id, session);
        return session;
      } catch (error) {
        await runtime.close();
        throw error;
      }
    });
  }

  find(id: string): Session | undefined {
    return this.byId.get(id);
  }

  get(id: string): Session {
    const session = this.find(id);
    if (session) return session;
    throw notOpen(id);
  }

  saved(cwd = this.context.runtime.environment.cwd): Promise<SessionInfo[]> {
    return explained(this.context.runtime, async () => {
      const runtime = await this.runtimeIn(cwd);
      try {
        const summaries = (await runtime.find(sessionStoreSlot)?.list()) ?? [];
        return summaries.map(({ id, title, updated }) => ({ sessionId: id, cwd, title, updatedAt: updated.toJSON() }));
      } finally {
        await runtime.close();
      }
    });
  }

  async close(id: string): Promise<void> {
    const session = this.find(id);
    this.byId.delete(id);
    await session?.close();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.byId.keys()].map((id) => this.close(id)));
  }

  private runtimeIn(cwd: string): Promise<Runtime> {
    if (!isAbsolute(cwd) || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new TroupeError('usage', `"${cwd}" is not the absolute path of a folder. Open one in the editor.`);
    }
    return this.context.runtime.get(projectOpenerSlot)(cwd, this.context.flags);
  }
}
