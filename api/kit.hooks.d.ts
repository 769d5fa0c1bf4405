import { AgentDefinition, Catalog, Environment, Run } from "@troupejs/core";
import { Hook, HookAction, HookAnswer, HookMoment, HookOutput, Occasion } from "../contracts/index.ts";
import { Field, FormatReader } from "../formats/index.ts";
interface HookSyntax {
  readonly format: string;
  readonly events: Readonly<Record<string, HookMoment>>;
  readonly lostGuards?: readonly string[];
  readonly alsoAfterFailures?: boolean;
  readonly switches?: readonly string[];
  readonly commandKeys?: readonly [string, ...string[]];
  commandLine?(command: string, entry: Field): string | undefined;
  details(entry: Field, moment: HookMoment): Pick<Hook, 'timeoutSeconds' | 'condition' | 'failsClosed' | 'inBackground'> & Pick<Extract<HookAction, {
    type: 'command';
  }>, 'cwd' | 'env'>;
}
declare function readHooks(field: Field, reader: FormatReader, syntax: HookSyntax): Hook[];
declare function hookFields(hooks: readonly Hook[]): Pick<AgentDefinition, 'hooks' | 'automation' | 'blocked'> & {
  readonly requires: readonly string[];
};
declare function revisedArgument(argument: string, cwd: string, environment: Environment): string;
declare function withRevisedFiles(command: string, cwd: string, environment: Environment): string;
declare function hookScripts({
  entries
}: Catalog, environment: Environment): Map<string, Hook>;
declare function subjectOf(occasion: Occasion, run: Run): string | undefined;
declare function fitsPattern(matcher: string, subject: string | undefined): boolean;
declare function fitsNames(matcher: string, subject: string | undefined): boolean;
declare function transcriptOf({
  root,
  services
}: Run): string;
declare function usualInput(hook: Hook, occasion: Occasion, run: Run): Record<string, unknown>;
declare function usualAnswer({
  json
}: HookOutput): HookAnswer;
export {
  type HookSyntax,
  fitsNames,
  fitsPattern,
  hookFields,
  hookScripts,
  readHooks,
  revisedArgument,
  subjectOf,
  transcriptOf,
  usualAnswer,
  usualInput,
  withRevisedFiles,
};
