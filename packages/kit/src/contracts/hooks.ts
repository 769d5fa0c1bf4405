import { defineSlot, type CheckedCall, type Origin, type Run, type ToolResult, type Vocabulary } from '@troupejs/core';
import type { PermissionLayer } from './permissions.ts';

/** A call as a hook's own format would have made it. */
export interface SpokenCall {
  readonly id: string;
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** The call that is really being made. */
  readonly real: CheckedCall;
  /** `false`: this is one part of that call, or only like it. A hook can refuse it, but not approve or rewrite it. */
  readonly isWhole: boolean;
}

/** Something that hooks can wait for. Each format has its own names for these. */
export type Occasion =
  | { readonly moment: 'session-start'; readonly source: 'startup' | 'resume' | 'compact' }
  | { readonly moment: 'prompt'; readonly prompt: string }
  | { readonly moment: 'before-call' | 'approval'; readonly call: SpokenCall }
  | { readonly moment: 'after-call' | 'call-failed'; readonly call: SpokenCall; readonly result: ToolResult }
  | { readonly moment: 'child-start' }
  /** `repeats` counts how often hooks have already sent the agent back. */
  | { readonly moment: 'stop' | 'child-stop'; readonly answer: string; readonly repeats: number }
  | { readonly moment: 'before-summary'; readonly trigger: 'auto' | 'manual'; readonly focus: string }
  | { readonly moment: 'notification'; readonly message: string }
  | { readonly moment: 'session-end' };

export type HookMoment = Occasion['moment'];

export type HookAction =
  | {
      readonly type: 'command';
      readonly command: string;
      /** Omitted: the run's working folder. */
      readonly cwd?: string;
      readonly env?: Readonly<Record<string, string>>;
    }
  /** A model decides. `$ARGUMENTS` stands for the hook's input. */
  | { readonly type: 'prompt'; readonly prompt: string; readonly model?: string }
  /** A guard of a kind that Troupe cannot run, so that the user has to stand in for it. */
  | { readonly type: 'unsupported'; readonly kind: string };

export interface Hook {
  readonly format: string;
  readonly moment: HookMoment;
  /** The moment under its format's name. */
  readonly event: string;
  /** Empty for every occasion. Its dialect knows what it is matched against. */
  readonly matcher: string;
  /** It runs only for a call that one of these rules would refuse. */
  readonly condition?: PermissionLayer;
  readonly action: HookAction;
  readonly timeoutSeconds: number;
  /** An exit code other than 0 and 2 refuses the call too, where usually it only warns. */
  readonly failsClosed?: boolean;
  /** Nothing waits for it, so its answer decides nothing. */
  readonly inBackground?: boolean;
  readonly trusted: boolean;
  readonly origin: Origin;
}

/** What a hook wants. Each moment heeds the parts that make sense at it. */
export interface HookAnswer {
  readonly decision?: 'allow' | 'ask' | 'deny';
  readonly reason?: string;
  /** Other arguments for the call, in the hook's own words. */
  readonly input?: Readonly<Record<string, unknown>>;
  /** For the model. */
  readonly context?: string;
  /** For the user. */
  readonly notice?: string;
  /** Ends the run, for this reason. */
  readonly halt?: string;
}

/** What a hook that succeeded has printed. `json` is empty unless that was one object. */
export interface HookOutput {
  readonly text: string;
  readonly json: Readonly<Record<string, unknown>>;
}

/** All that the hook engine needs from a format. */
export interface HookDialect {
  readonly format: string;
  /** The names that its hooks know tools by. Omitted: those of its agents. */
  readonly vocabulary?: Vocabulary;
  /** An objection after a call replaces the result, where usually it follows it. */
  readonly hidesResults?: boolean;
  isAbout(hook: Hook, occasion: Occasion, run: Run): boolean;
  /** The JSON that the hook reads. */
  input(hook: Hook, occasion: Occasion, run: Run): object;
  variables(run: Run): Readonly<Record<string, string>>;
  answer(output: HookOutput, occasion: Occasion): HookAnswer;
}

export const hookDialectSlot = defineSlot<HookDialect>('hookDialect');

/** How the plugin that enforces rules reads them, for a hook's `condition`. */
export interface RuleMatcher {
  refuses(layer: PermissionLayer, call: CheckedCall, run: Run): Promise<boolean>;
}

export const ruleMatcherSlot = defineSlot<RuleMatcher>('ruleMatcher');
