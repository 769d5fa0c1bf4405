import type { SimpleCommand } from './shell-line.ts';

/** A project's usual build and test commands. */
const ROUTINE = [
  /^(npm|pnpm|yarn|bun) (test|(run )?(test|build|lint|typecheck|check)(:[\w:-]+)?)( |$)/,
  /^(node --test|pytest|python3? -m (pytest|unittest)|tsc|jest|vitest|eslint|ruff check|mypy)( |$)/,
  /^(cargo (build|check|test|clippy)|go (build|test|vet)|mvn (compile|test)|(\.\/gradlew|gradle) (build|test|check))( |$)/,
  /^make( (all|build|test|check|lint))?$/,
];
/** Options through which the commands above write somewhere or start something else. */
const REACHING_OPTION =
  / --?(output|out\w*|o|exec|toolexec|ext-diff|script-shell|node-options|prefix|require|import|eval|e|config|c)([ =]|$)/i;
const LEAVES_WORKSPACE = /(^|=|^-\w+)([/~]|\.\.\/)|(^|[=/])\.\.(\/|$)/;

export function isRoutine({ text, literals, hasExpansions }: SimpleCommand): boolean {
  if (hasExpansions || literals.some((word) => LEAVES_WORKSPACE.test(word))) return false;
  return ROUTINE.some((pattern) => pattern.test(text)) && !REACHING_OPTION.test(text);
}
