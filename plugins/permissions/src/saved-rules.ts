import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import type { UserRule } from '@troupejs/kit/contracts';
import { readTextFile, troupeFolder, whileClaimed, writeAtomically } from '@troupejs/kit/files';

const VERSION = 1;
export const DECISIONS = ['allow', 'ask', 'deny'] as const;

/** Outside the repository, and in a folder that is closed to tools, so that only the user adds to them. */
function fileOf(environment: Environment): string {
  const name = createHash('sha256').update(environment.projectRoot).digest('hex');
  return join(troupeFolder('state', environment), 'rules', `${name}.json`);
}

export function readSavedRules(environment: Environment): UserRule[] {
  const path = fileOf(environment);
  const text = readTextFile(path);
  if (text === undefined) return [];
  const { version, rules } = parse(text) ?? {};
  if (version === VERSION && Array.isArray(rules) && rules.every(isRule)) {
    return rules.map((rule) => ({ decision: rule.decision, text: rule.text, source: 'project' }));
  }
  const message = `${path}, which has this project's saved rules, is damaged or from a later Troupe. Mend it, or delete it.`;
  throw new TroupeError('bad-rule', message);
}

/** Reads the file afresh, to keep what another conversation has saved meanwhile. */
export function changeSavedRules(
  change: (saved: UserRule[]) => readonly UserRule[],
  environment: Environment,
): Promise<void> {
  return whileClaimed(fileOf(environment), async () => {
    const rules = change(readSavedRules(environment)).map(({ decision, text }) => ({ decision, text }));
    const text = JSON.stringify({ version: VERSION, project: environment.projectRoot, rules }, null, 2);
    await writeAtomically(fileOf(environment), `${text}\n`, { private: true });
  });
}

function isRule(rule: Partial<UserRule> | null): rule is UserRule {
  return typeof rule?.text === 'string' && DECISIONS.some((decision) => decision === rule.decision);
}

function parse(text: string): { version?: unknown; rules?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
