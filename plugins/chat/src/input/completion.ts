import { basename, dirname } from 'node:path';
import { fuzzyFilter } from '@earendil-works/pi-tui';
import type { AutocompleteItem, AutocompleteProvider, AutocompleteSuggestions } from '@earendil-works/pi-tui';
import type { AgentDefinition, Runtime } from '@troupejs/core';
import { delegatesOf } from '@troupejs/kit/powers';
import { shortName } from '../conversation/agents.ts';
import type { Theme } from '../terminal/theme.ts';
import { mentionOf } from './mentions.ts';
import { projectFiles } from './project-files.ts';
import { listCommands } from './slash.ts';

/** What suggestions depend on. */
export interface Setting {
  readonly runtime: Runtime;
  readonly theme: Theme;
  readonly tab: { readonly agent: AgentDefinition };
}

type Completed = ReturnType<AutocompleteProvider['applyCompletion']>;

const MOST_SUGGESTIONS = 50;
const FRESH_MS = 5000;

/** Completes `/commands`, and after `@` the files and the agents that can be handed a task. */
export class Completion implements AutocompleteProvider {
  private readonly files = briefly(() => projectFiles(this.chat.runtime));
  private readonly commands = briefly(() => listCommands(this.chat.runtime));

  constructor(private readonly chat: Setting) {}

  async getSuggestions(lines: string[], row: number, column: number): Promise<AutocompleteSuggestions | null> {
    const before = lines[row]?.slice(0, column) ?? '';
    const command = lines.length === 1 ? /^\/[^\s/]*$/.exec(before)?.[0] : undefined;
    const prefix = command ?? /(?<=^|\s)@\S*$/.exec(before)?.[0];
    if (prefix === undefined) return null;
    const query = prefix.slice(1).toLowerCase();
    // Whatever is broken is reported when the message is sent.
    const items = await (command ? this.matchCommands(query) : this.matchMentions(query)).catch(() => []);
    return items.length > 0 ? { prefix, items: items.slice(0, MOST_SUGGESTIONS) } : null;
  }

  applyCompletion(
    lines: string[],
    row: number,
    column: number,
    { value }: AutocompleteItem,
    prefix: string,
  ): Completed {
    const line = lines[row] ?? '';
    const typed = /\S*$/.exec(line.slice(0, column))?.[0] ?? '';
    // Suggestions lag behind fast typing, and one for an earlier word must not replace this one.
    if (typed !== prefix) return { lines, cursorLine: row, cursorCol: column };
    const head = `${line.slice(0, column - typed.length)}${value} `;
    return { lines: lines.with(row, head + line.slice(column)), cursorLine: row, cursorCol: head.length };
  }

  private async matchCommands(query: string): Promise<AutocompleteItem[]> {
    const { theme } = this.chat;
    const rank = (name: string): number => (name === query ? 0 : name.startsWith(query) ? 1 : 2);
    return (await this.commands()).commands
      .filter(({ name }) => name.includes(query))
      .sort((a, b) => rank(a.name) - rank(b.name))
      .map(({ name, summary }) => {
        const value = `/${theme.line(name)}`;
        return { value, label: value, description: theme.line(summary) };
      });
  }

  private async matchMentions(query: string): Promise<AutocompleteItem[]> {
    const { runtime, tab, theme } = this.chat;
    const catalog = await runtime.agents.latest();
    const agents = delegatesOf(tab.agent, catalog)
      .filter(({ hidden, id, source }) => !hidden && id.slice(source.format.length + 1).startsWith(query))
      .slice(0, MOST_SUGGESTIONS)
      .map((agent) => {
        const value = mentionOf(theme.line(shortName(agent, catalog)));
        return { value, label: value, description: theme.line(`agent · ${agent.description ?? ''}`) };
      });
    const all = await this.files();
    const holding = all.filter((file) => file.toLowerCase().includes(query));
    const rank = (file: string): number => (basename(file).toLowerCase().startsWith(query) ? 0 : 1000) + file.length;
    const matches = holding.length > 0 ? holding.map((file) => ({ file, rank: rank(file) })) : undefined;
    const files = matches?.sort((a, b) => a.rank - b.rank).map(({ file }) => file) ?? fuzzyFilter(all, query, String);
    const items = files.slice(0, MOST_SUGGESTIONS).map((file) => ({
      value: mentionOf(file),
      label: basename(file),
      description: file.includes('/') ? dirname(file) : undefined,
    }));
    return [...agents, ...items];
  }
}

/** Remembers a result for as long as it takes to type a word. */
function briefly<T>(load: () => Promise<T>): () => Promise<T> {
  let kept: { readonly value: Promise<T>; readonly until: number } | undefined;
  return () => {
    if (!kept || kept.until < Date.now()) kept = { value: load(), until: Date.now() + FRESH_MS };
    return kept.value;
  };
}
