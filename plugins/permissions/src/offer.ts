import { relative } from 'node:path';
import type { CheckedCall, Run } from '@troupejs/core';
import type { ApprovalRequest, UserRule } from '@troupejs/kit/contracts';
import { isInside } from '@troupejs/kit/files';
import type { Action } from './actions.ts';
import { assess } from './assess.ts';
import { layerOf, ruleBook, userLayer } from './rule-book.ts';
import { hostOf } from './subjects.ts';

/** Only these starts of build, test and commit commands are offered with a wildcard, and so no interpreter or shell is. */
const WIDENED = [
  /^npm (test|run \w[\w:.-]*)(?= |$)/,
  // These two also run any installed program by its name.
  /^(pnpm|yarn) (run )?(test|build|lint|typecheck|check|format)(:[\w:-]+)?(?= |$)/,
  /^(cargo (build|check|test|clippy|fmt)|go (build|test|vet|fmt)|dotnet (build|test))(?= |$)/,
  /^(mvn (compile|test)|(\.\/gradlew|gradle|make) (build|test|check|lint))(?= |$)/,
  /^(pytest|jest|vitest|tsc|eslint|prettier|ruff (check|format)|mypy|rspec|phpunit)(?= |$)/,
  /^git (add|commit)(?= |$)/,
];
/** In these, a rule's text means just what the command's does. */
const LITERAL = /^[\w@%+=:,./-]+$/;

interface Proposal {
  readonly label: string;
  readonly rule: string;
}

/** Rules that would let this call and its like through. None are offered that would leave it still asking. */
export async function offerFor(call: CheckedCall, run: Run): Promise<ApprovalRequest['offer']> {
  const doubts = (await assess(call, run, userLayer(run))).filter(({ judgement }) => judgement.decision !== 'allow');
  const proposals = doubts.flatMap(({ action }) => proposalFor(action, run) ?? []);
  if (proposals.length === 0 || proposals.length < doubts.length) return undefined;

  const rules = [...new Set(proposals.map(({ rule }) => rule))];
  const { conversation, request, services } = run.root;
  const proposed = rules.map((text): UserRule => ({ decision: 'allow', text, source: 'conversation' }));
  const after = await assess(call, run, layerOf([...ruleBook.list(conversation, request), ...proposed], services));
  if (after.some(({ judgement }) => judgement.decision !== 'allow')) return undefined;
  return { label: [...new Set(proposals.map(({ label }) => label))].join(', '), rules };
}

function proposalFor({ effect, command, through }: Action, run: Run): Proposal | undefined {
  if (through) return undefined;
  if (command) {
    const start = WIDENED.map((pattern) => pattern.exec(command.text)?.[0]).find(Boolean);
    const isLiteral = command.words?.every(({ value }) => LITERAL.test(value));
    const pattern = start ? `${start} *` : isLiteral ? command.text : undefined;
    return pattern === undefined ? undefined : { label: pattern, rule: `shell(${pattern})` };
  }
  if (effect?.type === 'write' && effect.change !== 'delete') return editsHere(effect.realPath ?? effect.path, run);
  const name =
    effect?.type === 'network' ? hostOf(effect.target) : effect?.type === 'mcp' && `${effect.server}/${effect.tool}`;
  return name && LITERAL.test(name) ? { label: name, rule: `${effect?.type}(${name})` } : undefined;
}

function editsHere(path: string, run: Run): Proposal | undefined {
  const { cwd, projectRoot, home } = run.services.environment;
  if (!isInside(run.cwd, path) || isInside(cwd, home)) return undefined;
  const folder = relative(projectRoot, cwd).replace(/[\\*?[\]!#~ ]/g, '\\$&');
  return { label: 'edits in this folder', rule: `write(${folder ? `${folder}/` : ''}**)` };
}
