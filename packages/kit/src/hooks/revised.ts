import { statSync, type Stats } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import { inRevision } from '../files/index.ts';
import { PROJECT_VARIABLE } from './scripts.ts';

const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'`;|&<>()])+/g;
const INLINE_SCRIPT = /\b(ba|da|z)?sh\s+-\w*c\s+$/;
const WRITTEN_TO = />\s*$/;
/** Stands for the project's root while a command is taken apart. No command can hold it. */
const ROOT = '\0';

/** An argument of a program that the set-up starts in `cwd`. One that names a file of the project names the revision's. */
export function revisedArgument(argument: string, cwd: string, environment: Environment): string {
  const [, name = '', value = ''] = /^(-[\w-]+=)?(.*)$/s.exec(argument) ?? [];
  const path = resolve(cwd, value);
  return isRevised(path, environment) ? name + inRevision(path, environment) : argument;
}

/** The same for each word of a shell command. What it writes to with `>`, and where it runs, stay as they are. */
export function withRevisedFiles(command: string, cwd: string, environment: Environment): string {
  const { projectRoot, revision } = environment;
  if (!revision) return command;
  if (/[^\w/.@+-]/.test(revision.root)) {
    const message = `${revision.root} cannot stand in a hook's command. Set TMPDIR to a path without spaces or special characters.`;
    throw new TroupeError('bad-folder', message);
  }
  const variables = command.match(PROJECT_VARIABLE) ?? [];
  // Each mark carries its number, so that a word which is left alone gets its own variable back.
  let count = 0;
  const marked = command.replace(PROJECT_VARIABLE, () => `${ROOT}${count++}${ROOT}`);
  const marks = new RegExp(`${ROOT}(\\d+)${ROOT}`, 'g');

  const revise = (text: string): string =>
    text.replace(WORD, (word, index: number) => {
      const before = text.slice(0, index);
      if (INLINE_SCRIPT.test(before))
        return word.replace(/^(["'])(.*)\1$/s, (_, quote, inner) => quote + revise(inner) + quote);
      const [, name = '', value = ''] = /^([\w-]+=)?(.*)$/s.exec(word) ?? [];
      const plain = value.replace(/\\(.)|["']/g, '$1').replace(marks, () => projectRoot);
      const isProgramName = !plain.includes('/') && /(^|[;|&(\n])\s*$/.test(before);
      if (WRITTEN_TO.test(before) || isProgramName || !isRevised(resolve(cwd, plain), environment)) return word;
      if (value.includes(ROOT)) return name + value.replace(marks, () => revision.root);
      if (plain.startsWith('/')) return name + value.replace(projectRoot, () => revision.root);
      return `${name}${escaped(inRevision(cwd, environment))}/${value}`;
    });
  return revise(marked).replace(marks, (_, number: string) => variables[Number(number)] ?? '');
}

/** A file on either side, so that one which the change added is not found. Or a folder or a glob in a tool's own folder. */
function isRevised(path: string, environment: Environment): boolean {
  const source = inRevision(path, environment);
  if (source === path) return false;
  if (entryAt(source)?.isFile() || entryAt(path)?.isFile()) return true;
  const isHidden = /(^|\/)\.\w/.test(relative(environment.projectRoot, path));
  return isHidden && entryAt(/[*?]/.test(path) ? dirname(source) : source)?.isDirectory() === true;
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
