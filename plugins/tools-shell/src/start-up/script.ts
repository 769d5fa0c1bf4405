import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { shellQuote } from '@troupejs/kit/process';
import type { Shell } from '../user-shell.ts';

export const PATIENCE_SECONDS = 6;

/** The report is a list of NUL-ended records. One of these opens each of its parts, and `end` closes it. */
export const PARTS = ['before', 'exported', 'variables', 'functions', 'end'] as const;

const DIALECTS = {
  bash: {
    flags: ['--noprofile', '--norc', '-l', '-i', '+m', '+H'],
    variables: `for troupe_name in $(compgen -v); do builtin printf '%s=%s\\0' "$troupe_name" "\${!troupe_name}"; done`,
    // Looking each function up on the PATH is slow, and no program's name starts with an underscore.
    functions: `troupe_builtins=" $(compgen -b -k) "
      for troupe_name in $(compgen -A function); do
        case $troupe_name in _*) ;; *)
          [[ $troupe_builtins == *[[:space:]]"$troupe_name"[[:space:]]* ]] || builtin type -P -- "$troupe_name" >/dev/null && continue ;;
        esac
        builtin declare -f -- "$troupe_name"; builtin printf '\\0'
      done`,
  },
  zsh: {
    flags: ['-f', '-l', '-i', '+m'],
    variables: `emulate -L zsh; zmodload zsh/parameter
      for troupe_name in \${(k)parameters[(R)scalar*]}; do builtin printf '%s=%s\\0' $troupe_name "\${(P)troupe_name}"; done`,
    functions: `for troupe_name in \${(k)functions}; do
        (( $+builtins[$troupe_name] || $+commands[$troupe_name] )) && continue
        [[ $functions[$troupe_name] == 'builtin autoload'* ]] && continue
        builtin typeset -f -- $troupe_name; builtin printf '\\0'
      done`,
  },
  sh: { flags: [], variables: ':', functions: ':' },
};

/** In the order of a login shell that is also interactive, since most of them do nothing in any other. */
export function startUpFiles({ kind }: Shell, { home, env }: Environment): string[] {
  if (kind === 'sh') return ['/etc/profile', join(home, '.profile')];
  if (kind === 'zsh') {
    const system = existsSync('/etc/zsh') ? '/etc/zsh' : '/etc';
    const own = (name: string): string => join(env.ZDOTDIR ?? home, `.${name}`);
    return [own('zshenv'), ...['zprofile', 'zshrc', 'zlogin'].flatMap((name) => [join(system, name), own(name)])];
  }
  const profiles = ['.bash_profile', '.bash_login', '.profile'].map((name) => join(home, name));
  return ['/etc/profile', profiles.find(existsSync) ?? join(home, '.profile'), join(home, '.bashrc')];
}

/** The arguments of a shell that reads the start-up files and reports, on its output, what they have set. */
export function reportingArguments(shell: Shell, environment: Environment): string[] {
  const { flags, variables, functions } = DIALECTS[shell.kind];
  const builtin = shell.kind === 'sh' ? 'command' : 'builtin';
  const open = (part: (typeof PARTS)[number]): string => `${builtin} printf '%s\\0' "${part}"`;
  const script = `
    exec 9>&1 >/dev/null 2>&1
    troupe_report() {
      trap - EXIT; trap '' USR1; set +eu; unset IFS
      { ${open('exported')}; /usr/bin/env -0; ${open('variables')}; ${variables}
        ${open('functions')}; ${functions}
        ${open('end')}; } >&9
      ${builtin} exit
    }
    { ${open('before')}; /usr/bin/env -0; } >&9
    trap troupe_report EXIT USR1
    ( (sleep ${PATIENCE_SECONDS}; kill -USR1 0) 9>&- & )
    ${shell.kind === 'sh' ? '' : 'exec() { :; }; exit() { troupe_report; }'}
    ${sourced(shell, environment).join('\n')}
    troupe_report`;
  return [...flags, '-c', script];
}

function sourced(shell: Shell, environment: Environment): string[] {
  const files = startUpFiles(shell, environment);
  const [, profile = ''] = files;
  // A login bash reads .bashrc only if the profile says so, and it must not be read twice.
  const readsRc =
    shell.kind === 'bash' && existsSync(profile) && /^[^#\n]*\.bashrc/m.test(readFileSync(profile, 'latin1'));
  return (readsRc ? files.slice(0, -1) : files).map((file) => {
    // The first of zsh's files may move the others.
    const path =
      shell.kind === 'zsh' && /\/\.z\w+$/.test(file)
        ? `"\${ZDOTDIR:-$HOME}"${file.slice(file.lastIndexOf('/'))}`
        : shellQuote(file);
    return `if [ -r ${path} ]; then . ${path}; fi`;
  });
}
