import { Terminal } from "@troupejs/kit/contracts";
import { Conversation, PluginUse, RunEvent, RunRequest, Runtime } from "@troupejs/core";
interface TroupeOptions {
  readonly plugins?: readonly PluginUse[];
  readonly load?: readonly string[];
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly trust?: boolean;
  readonly configRef?: string;
}
declare function createTroupe(options?: TroupeOptions): Promise<Runtime>;
interface CommandLineOptions extends Pick<TroupeOptions, 'plugins' | 'cwd' | 'env'> {
  readonly terminal: Terminal;
  readonly signal: AbortSignal;
}
declare function runCommandLine(argv: readonly string[], options: CommandLineOptions): Promise<number>;
declare function main(plugins: readonly PluginUse[]): Promise<void>;
declare function streamEvents(conversation: Conversation, request: RunRequest): AsyncIterable<RunEvent>;
export {
  type CommandLineOptions,
  type TroupeOptions,
  createTroupe,
  main,
  runCommandLine,
  streamEvents,
};
