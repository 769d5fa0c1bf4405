import type { Conversation, Environment } from '@troupejs/core';
import type { McpServer } from '@troupejs/kit/contracts';
import { identityOf } from './catalogue.ts';
import { Connection } from './connection.ts';
import { Credentials } from './credentials.ts';

/** One connection for each server, open for as long as some conversation holds it. */
export class Pool {
  readonly credentials: Credentials;
  private readonly connections = new Map<string, Connection>();
  private readonly holds = new Map<Conversation, { readonly ids: readonly string[]; readonly onChange: () => void }>();

  constructor(private readonly environment: Environment) {
    this.credentials = new Credentials(environment);
  }

  get open(): readonly Connection[] {
    return [...this.connections.values()];
  }

  /** Replaces what the conversation held before. `onChange` is called when one of these has different tools. */
  async hold(conversation: Conversation, servers: readonly McpServer[], onChange: () => void): Promise<Connection[]> {
    if (!this.holds.has(conversation)) {
      conversation.onClose(() => {
        this.holds.delete(conversation);
        return this.closeUnheld();
      });
    }
    this.holds.set(conversation, { ids: servers.map(identityOf), onChange });
    const held = servers.map((server) => this.connectionTo(server));
    await this.closeUnheld();
    return held;
  }

  private connectionTo(server: McpServer): Connection {
    const id = identityOf(server);
    const { environment, credentials, holds } = this;
    const onChange = (): void => holds.forEach((hold) => hold.ids.includes(id) && hold.onChange());
    const connection = this.connections.get(id) ?? new Connection({ server, environment, credentials, onChange });
    this.connections.set(id, connection);
    return connection;
  }

  private async closeUnheld(): Promise<void> {
    const held = new Set([...this.holds.values()].flatMap(({ ids }) => ids));
    const unheld = [...this.connections].filter(([id]) => !held.has(id));
    for (const [id] of unheld) this.connections.delete(id);
    await Promise.all(unheld.map(([, connection]) => connection.close()));
  }
}
