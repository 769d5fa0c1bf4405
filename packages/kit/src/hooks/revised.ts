import { statSync, type Stats } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import { inRevision } from '../files/index.ts';
import { PROJECT_VARIABLE } from './scripts.ts';

/** Stands around the number of a variable for the project's root, while a command is taken apart. */
const MARK = '\0';
const MARKS = new RegExp(`${MARK}(\\d+)${MARK}`, 'g');
const WORD = /((?:\d?>&\d|[\s`;|&<>()])*)((?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'`;|&<>()])+)/gs;
const BEFORE_PROGRAM = /^(if|then|else|elif|while|until|do|!|\{|exec|env|command|time|timeout|nohup|\d+s?|\w+=.*)$/s;
const SHELLS = /^(ba|da|z)?sh$/;
/** Of the files that these are given, the first is code, and any other is what it works on. */
const INTERPRETERS =
  /^((ba|da|z)?sh|source|\.|node|npx|tsx|ts-node|bunx?|deno|python[\d.]*|uvx?|poetry|ruby|perl|php|pwsh|go)$/;
const INLINE_CODE = /^(-\w*c|-[ep]|--eval)$/;
/** These print a file for the model, or find the script that comes next. */
const FINDERS = /^(cat|cd|for|test|\[\[?)$/;

/** An argument of a program that the set-up starts in `cwd`. One that names a file of the project names the revision's. */
export function revisedArgument(argument: string, cwd: string, environment: Environment): string {
  const [, name = '', value = ''] = /^(-[\w-]+=)?(.*)$/s.exec(argument) ?? [];
  return namesRevised(value, cwd, environment) ? name + inRevision(resolve(cwd, value), environment) : argument;
}

/**
 * A shell command in which the files that it runs or prints are the revision's. Other words stay as they are, although
 * they may name a file: to a guard that greps for it, or to a linter, they mean the checkout.
 */
export function withRevisedFiles(command: string, cwd: string, environment: Environment): string {
  const { projectRoot, revision } = environment;
  if (!revision) return command;
  if (escaped(revision.root) !== revision.root) {
    const message = `${revision.root} cannot stand in a hook's command. Set TMPDIR to a path without spaces or special characters.`;
    throw new TroupeError('bad-folder', message);
  }
  const move = (word: string): string | undefined => {
    const plain = unquoted(word).replace(MARKS, () => projectRoot);
    if (!namesRevised(plain, cwd, environment)) return undefined;
    if (word.includes(MARK)) return word.replace(MARKS, revision.root);
    if (plain.startsWith('/')) return word.replace(projectRoot, revision.root);
    return `${escaped(inRevision(cwd, environment))}/${word}`;
  };
  const variables: string[] = [];
  const marked = command.replace(PROJECT_VARIABLE, (variable) => `${MARK}${variables.push(variable) - 1}${MARK}`);
  return moveScripts(marked, move).replace(MARKS, (_, number: string) => variables[Number(number)] ?? '');
}

function moveScripts(command: string, move: (word: string) => string | undefined): string {
  let program: string | undefined;
  let previous = '';
  const revise = (word: string, gap: string): string => {
    if (/[;|&(`\n]/.test(gap.replace(/>&\d/g, ''))) program = undefined;
    if (/>\s*$/.test(gap)) return word;
    if (/^[^']*\$\(/.test(word)) return word.replace(/(?<=\$\()[^()]*/g, (inner) => moveScripts(inner, move));
    if (program === undefined) {
      if (BEFORE_PROGRAM.test(word))
        return word.replace(/(?<=^\w+=).*\.(sh|py|[mc]?[jt]s)["']?$/s, (script) => move(script) ?? script);
      program = basename(unquoted(word));
      return (word.includes('/') && move(word)) || word;
    }
    if (FINDERS.test(program)) return (!/^(=[=~]?|!=)$/.test(previous) && move(word)) || word;
    if (!INTERPRETERS.test(program)) return word;
    if (INLINE_CODE.test(previous) && /^["']/.test(word)) {
      return SHELLS.test(program) ? word.replace(/(?<=^.).*(?=.$)/s, (inner) => moveScripts(inner, move)) : word;
    }
    const script = move(word);
    if (script) program = '';
    return script ?? word;
  };
  return command.replace(WORD, (_, gap: string, word: string) => {
    const revised = revise(word, gap);
    previous = word;
    return gap + revised;
  });
}

/** A file on either side, so that one which the change added is not found. Or a folder or a glob in a tool's own folder. */
function namesRevised(word: string, cwd: string, environment: Environment): boolean {
  const path = resolve(cwd, word);
  const source = inRevision(path, environment);
  if (source === path) return false;
  // The change must not turn a plain word such as `run` into a path, by adding a file of that name.
  if (entryAt(source)?.isFile() || (/[./]/.test(word) && entryAt(path)?.isFile())) return true;
  const isHidden = /(^|\/)\.\w/.test(relative(environment.projectRoot, path));
  return isHidden && entryAt(/[*?]/.test(path) ? dirname(source) : source)?.isDirectory() === true;
}

function unquoted(word: string): string {
  return word.replace(/\\(.)|["']/g, '$1');
}

function escaped(path: string): string {
  return path.replace(/[^\w/.@+-]/gu, '\\$&');
}

function entryAt(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    // Most words are no path at all.
    return undefined;
  }
}
