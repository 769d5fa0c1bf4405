import type { SimpleCommand } from './shell-line.ts';

/** Looking around, and a project's usual build and test commands. */
const ROUTINE = [
  /^(pwd|ls|cat|head|tail|wc|echo|true|false|which|stat|grep|cd)( |$)/,
  /^git (status|diff|log|show|blame|rev-parse|ls-files)( |$)/,
  /^(npm|pnpm|yarn|bun) (test|(run )?(test|build|lint|typecheck|check)(:[\w:-]+)?)( |$)/,
  /^(node --test|pytest|python3? -m (pytest|unittest)|tsc|jest|vitest|eslint|ruff check|mypy)( |$)/,
  /^(cargo (build|check|test|clippy)|go (build|test|vet)|mvn (compile|test)|(\.\/gradlew|gradle) (build|test|check))( |$)/,
  /^make( (all|build|test|check|lint))?$/,
];
/** Options through which the commands above write somewhere or start something else. */
const REACHING_OPTION =
  / --?(output|out\w*|o|exec|toolexec|ext-diff|script-shell|node-options|prefix|require|import|eval|e|config|c)([ =]|$)/i;
/** Such a search reads files that it does not name, so neither a rule nor the workspace's edge would stop it. */
const SEARCHES_FOLDERS = /^grep (.* )?(-\w*[rRd]|--(rec|der|di))/s;
const LEAVES_WORKSPACE = /(^|=|^-\w+)([/~]|\.\.\/)|(^|[=/])\.\.(\/|$)/;

export function isRoutine({ text, literals, hasExpansions }: SimpleCommand): boolean {
  if (hasExpansions || /^cd( -)?$/.test(text) || literals.some((word) => LEAVES_WORKSPACE.test(word))) return false;
  if (SEARCHES_FOLDERS.test(text)) return false;
  return (
    ROUTINE.some((pattern) => pattern.test(text)) &&
    (/^(grep|ls|wc|head|tail|echo) /.test(text) || !REACHING_OPTION.test(text))
  );
}
