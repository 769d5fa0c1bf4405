import type { Runtime } from '@troupejs/core';
import { inventorySlot, readEverything, trustSlot } from '@troupejs/kit/contracts';
import { readNestedInstructions } from '@troupejs/kit/formats';
import { claimsOf } from './claims.ts';
import { Ledger, SHARED, type Item } from './ledger.ts';

const UNUSED = 'Nothing that Troupe reads refers to this file. An agent can still open it.';

/** Every file and key of the set-up, with what becomes of it. It reads, and starts nothing. */
export async function accountFor(runtime: Runtime): Promise<Item[]> {
  const [top, nested] = [await readEverything(runtime), await readNestedInstructions(runtime)];
  const survey = { ...top, instructions: [...top.instructions, ...nested.instructions] };
  const inventories = await Promise.all(
    runtime.all(inventorySlot).map(async (each) => ({ format: each.format, ...(await each.list()) })),
  );
  const owners = new Map(inventories.toReversed().flatMap(({ format, files }) => files.map((path) => [path, format])));

  const ledger = new Ledger(owners);
  for (const item of [...inventories.flatMap(({ items }) => items), ...(await claimsOf(survey, runtime))])
    ledger.enter(item);
  for (const diagnostic of [...top.diagnostics, ...nested.diagnostics]) ledger.report(diagnostic);
  for (const request of runtime.find(trustSlot)?.held() ?? []) ledger.hold(request);
  for (const path of owners.keys())
    ledger.enter({ path, format: SHARED, kind: 'file', status: 'ignored', reason: UNUSED });
  return ledger.items;
}
