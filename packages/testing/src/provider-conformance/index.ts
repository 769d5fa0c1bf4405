import { cleanUp } from '../workspace.ts';
import { CONVERSATION_CHECKS } from './conversations.ts';
import { FAILURE_CHECKS } from './failures.ts';
import { createProviderHarness, type ProviderExample } from './harness.ts';

export { createProviderHarness };
export type { ProviderExample, ProviderHarness, ProviderHarnessOptions } from './harness.ts';

/** What every provider must do, for any test runner: `for (const { name, run } of providerConformance(…)) test(name, run)`. */
export function providerConformance(
  example: ProviderExample,
): { readonly name: string; readonly run: () => Promise<void> }[] {
  return Object.entries({ ...CONVERSATION_CHECKS, ...FAILURE_CHECKS }).map(([name, check]) => ({
    name,
    run: () => check((turns, options) => createProviderHarness(example, turns, options)).finally(cleanUp),
  }));
}
