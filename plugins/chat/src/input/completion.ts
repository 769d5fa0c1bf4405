import type { AutocompleteItem, AutocompleteProvider, AutocompleteSuggestions } from '@earendil-works/pi-tui';
import type { AgentDefinition, Runtime } from '@troupejs/core';
import { delegatesOf } from '@troupejs/kit/powers';
import { shortName } from '../conversation/agents.ts';
import { cutMiddle } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';
import { mentionOf } from './mentions.ts';
import { filesMatching, isElsewhere, projectFiles, siblingsOf } from './project-files.ts';
import { findCommand, listCommands } from './slash.ts';

/** What suggestions depend on. */
export interface Setting {
  readonly runtime: Runtime;
  readonly theme: Theme;
  readonly tab: { readonly choices: { readonly agent: AgentDefinition } };
}

type Completed = ReturnType<AutocompleteProvider['applyCompletion']>;

const MOST_SUGGESTIONS = 50;
/** What the editor puts on the two sides of a suggestion. */
const MARGIN = 9;
const FRESH_MS = 5000;

/** Completes `/commands` and their arguments, and after `@` the files and the agents that can be handed a task. */
export class Completion implements AutocompleteProvider {
  private readonly files = briefly(() => projectFiles(this.chat.runtime));
  private readonly commands = briefly(() => listCommands(this.chat.runtime, this.chat.tab.choices.agent));

  constructor(
    private readonly chat: Setting,
    private readonly columns: () => number,
  ) {}

  async getSuggestions(
    lines: string[],
    row: number,
    column: number,
    { force }: { force?: boolean },
  ): Promise<AutocompleteSuggestions | null> {
    const before = lines[row]?.slice(0, column) ?? '';
    const mention = /(?<=^|\s)@\S*$/.exec(before)?.[0];
    const [, name, argument] = (lines.length === 1 && /^\/([^\s/]*)(?: +(\S*))?$/.exec(before.toLowerCase())) || [];
    const match = async (): Promise<AutocompleteItem[]> => {
      if (mention !== undefined) return this.matchMentions(mention.slice(1));
      if (name === undefined) return [];
      if (argument === undefined) return this.matchCommands(name);
      // Enter takes a suggestion, and with no argument the user may want the picker.
      return argument || force ? this.matchArguments(name, argument) : [];
    };
    // Whatever is broken is reported when the message is sent.
    const items = await match().catch(() => []);
    return items.length > 0 ? { prefix: mention ?? before, items } : null;
  }

  applyCompletion(
    lines: string[],
    row: number,
    column: number,
    { value }: AutocompleteItem,
    prefix: string,
  ): Completed {
    const line = lines[row] ?? '';
    const before = line.slice(0, column);
    const typed = prefix.startsWith('/') ? before : (/\S*$/.exec(before)?.[0] ?? '');
    // Suggestions lag behind fast typing, and one for an earlier word must not replace this one.
    if (typed !== prefix) return { lines, cursorLine: row, cursorCol: column };
    const head = `${before.slice(0, -typed.length)}${value}${value.endsWith('/') ? '' : ' '}`;
    return { lines: lines.with(row, head + line.slice(column)), cursorLine: row, cursorCol: head.length };
  }

  private async matchArguments(name: string, query: string): Promise<AutocompleteItem[]> {
    const { runtime, theme } = this.chat;
    const choices = (await findCommand(runtime, name)?.complete?.(runtime)) ?? [];
    if (choices.some(({ value }) => value.toLowerCase() === query)) return [];
    return choices
      .filter(({ value }) => value.toLowerCase().startsWith(query))
      .slice(0, MOST_SUGGESTIONS)
      .map(({ value, label = value, hint = '' }) => ({
        value: `/${name} ${theme.line(value)}`,
        label: theme.line(label),
        description: theme.line(hint),
      }));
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

  private async matchMentions(typed: string): Promise<AutocompleteItem[]> {
    const { runtime, tab, theme } = this.chat;
    const asItem = (path: string): AutocompleteItem => ({
      value: mentionOf(path),
      label: cutMiddle(path, this.columns() - MARGIN),
    });
    if (isElsewhere(typed))
      return (await siblingsOf(typed, runtime.environment)).slice(0, MOST_SUGGESTIONS).map(asItem);

    const query = typed.toLowerCase();
    const catalog = await runtime.agents.latest();
    const agents = delegatesOf(tab.choices.agent, catalog)
      .filter(({ hidden, id, source }) => !hidden && id.slice(source.format.length + 1).startsWith(query))
      .slice(0, MOST_SUGGESTIONS)
      .map((agent) => {
        const value = mentionOf(theme.line(shortName(agent, catalog)));
        return { value, label: value, description: theme.line(`agent · ${agent.description ?? ''}`) };
      });
    // A line range is being typed, and Enter must send it as it is.
    const files = /[:#]L?\d/.test(typed) ? [] : filesMatching(await this.files(), query);
    return [...files.slice(0, MOST_SUGGESTIONS).map(asItem), ...agents];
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
