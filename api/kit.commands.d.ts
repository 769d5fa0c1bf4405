import { CommandPart, Invocation, PromptCommand } from "../contracts/index.ts";
import { FormatReader, MarkdownFile, Place } from "../formats/index.ts";
import { Caller, ContentPart, Denial, Diagnostic, Run, Services } from "@troupejs/core";
declare const MOST_AT_START = 100;
interface CommandFile extends MarkdownFile {
  readonly name: string;
  readonly reader: FormatReader;
}
interface CommandFolder {
  readonly format: string;
  readonly extension: string;
  nameOf(path: readonly string[]): string;
  read(reader: FormatReader, place: Place): Promise<MarkdownFile | undefined>;
  listing?(file: MarkdownFile): Pick<PromptCommand, 'forModel' | 'hidden' | 'otherName'>;
  prepare(file: CommandFile, argument: string): Promise<Invocation> | Invocation;
}
declare function commandsIn(reader: FormatReader, folder: Place, kind: CommandFolder): Promise<PromptCommand[]>;
declare function prepareFile(reader: FormatReader, place: Place, name: string, kind: Pick<CommandFolder, 'read' | 'prepare'>, argument: string): Promise<Invocation>;
interface PromptCommands {
  readonly commands: readonly PromptCommand[];
  readonly shadowed: readonly PromptCommand[];
  readonly diagnostics: readonly Diagnostic[];
  readonly findUnlisted?: (name: string) => PromptCommand | undefined;
}
declare function listPromptCommands(services: Services, format?: string): Promise<PromptCommands>;
declare function findPromptCommand({
  commands,
  shadowed,
  findUnlisted
}: PromptCommands, typed: string): PromptCommand | undefined;
declare function parseSlash(text: string): {
  readonly name: string;
  readonly argument: string;
} | undefined;
declare function prepareCommand(command: PromptCommand, argument: string, run?: Run): Promise<Invocation>;
declare function renderParts(parts: readonly CommandPart[], run: Run, by: Caller): Promise<{
  readonly content: ContentPart[];
} | {
  readonly denial: Denial;
}>;
interface Placeholders {
  readonly pattern: RegExp;
  valueOf(match: RegExpExecArray): string | undefined;
  readonly otherwise: string;
  readonly leftOver?: string;
}
type Marks = RegExp;
declare const FILE_MARKS: Marks;
declare const USUAL_MARKS: Marks;
declare function toParts(template: string, placeholders: Placeholders, marks?: Marks): CommandPart[];
declare function splitArguments(argument: string): string[];
declare function zeroBased(argument: string, names?: readonly string[]): Placeholders;
export {
  type CommandFile,
  type CommandFolder,
  FILE_MARKS,
  MOST_AT_START,
  type Marks,
  type Placeholders,
  type PromptCommands,
  USUAL_MARKS,
  commandsIn,
  findPromptCommand,
  listPromptCommands,
  parseSlash,
  prepareCommand,
  prepareFile,
  renderParts,
  splitArguments,
  toParts,
  zeroBased,
};
