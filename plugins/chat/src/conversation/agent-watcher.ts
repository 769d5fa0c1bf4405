import { unwatchFile, watchFile } from 'node:fs';
import { messageOf, type Runtime } from '@troupejs/core';
import { primaryAgent } from './agents.ts';
import type { Tab } from './tab.ts';

const INTERVAL_MS = 500;

/** Says at once what a save has done to the agent in front. The runtime itself rereads it at each message. */
export class AgentWatcher {
  private path: string | undefined;
  private tab: Tab | undefined;

  constructor(private readonly runtime: Runtime) {}

  follow(tab: Tab | undefined): void {
    const path = tab?.choices.agent.source.path;
    this.tab = tab;
    if (path === this.path) return;
    if (this.path) unwatchFile(this.path, this.onSave);
    // Polled, because editors save by replacing the file, which ends a watch on it.
    if (path) watchFile(path, { interval: INTERVAL_MS, persistent: false }, this.onSave);
    this.path = path;
  }

  private readonly onSave = (): void => {
    if (this.tab) void this.reload(this.tab);
  };

  private async reload(tab: Tab): Promise<void> {
    try {
      const catalog = await this.runtime.agents.load();
      tab.choices.agent = primaryAgent(catalog, tab.choices.agent.id);
      tab.transcript.tell('info', `${tab.choices.agent.name} was saved. The change applies from the next message.`);
    } catch (error) {
      tab.transcript.tell('error', messageOf(error));
    }
  }
}
