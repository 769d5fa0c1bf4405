import { lstatSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Diagnostic, Run, Services } from '@troupejs/core';
import type { Instruction } from '@troupejs/kit/contracts';
import { resolvePath } from '@troupejs/kit/files';
import { FormatReader, readPlainRules } from '@troupejs/kit/formats';
import { reads, warnOfFault } from '@troupejs/kit/tools';
import { importsIn, withoutComments } from './markup.ts';

const DEEPEST_IMPORT = 5;
const READING = { name: 'read', description: '', parameters: {}, can: ['read' as const], run: () => '' };

/** The same text is told once, since one of these files is often a link to another or a copy of it. */
export function identityOf({ text }: Pick<Instruction, 'text'>): string {
  return withoutComments(text.trim());
}

/** These instructions and what they import, less those that are `known` or that a rule keeps from the agent. */
export async function tell(
  instructions: readonly Instruction[],
  known: (identity: string) => boolean,
  services: Services,
  run?: Run,
): Promise<Instruction[]> {
  const reader = new FormatReader(services);
  const told = new Map<string, Instruction>();
  const add = async (instruction: Instruction, depth: number): Promise<void> => {
    const { path, scope = 'project' } = instruction;
    const identity = identityOf(instruction);
    if (identity === '' || told.has(identity) || known(identity)) return;
    const source = reader.locate(path);
    const isDoubtful = (): boolean => depth > 0 || instruction.mayBeAnyFile || mayBeAnotherFile(source);
    if (run && scope === 'project' && isDoubtful() && (await isDenied(run, source))) {
      return reader
        .field({ path, scope })
        .warn('denied', 'These instructions were left out: a rule keeps them from this agent.');
    }
    told.set(identity, /^CLAUDE\b/.test(basename(path)) ? { ...instruction, text: identity } : instruction);
    for (const written of depth < DEEPEST_IMPORT ? importsIn(instruction.text) : []) {
      const target = resolvePath(written, dirname(path), services.environment.home);
      // Much that starts with @ is a package or a person.
      const imported = isFile(reader.locate(target)) ? readPlainRules(reader, { path: target, scope }) : [];
      for (const each of imported) await add(each, depth + 1);
    }
  };
  for (const instruction of instructions) await add(instruction, 0);
  if (run) warnOf(reader.diagnostics, run);
  return [...told.values()];
}

export function warnOf(diagnostics: readonly Diagnostic[], run: Run): void {
  // A rule that is there to be attached by hand is no fault of the run's.
  for (const fault of diagnostics.filter(({ code }) => code !== 'unused-rule')) warnOfFault(run, fault);
}

/** A file in a folder of rules is there to be told. One at the top, or a link, may be one that the rules are about. */
function mayBeAnotherFile(path: string): boolean {
  return /^[A-Z]+\./.test(basename(path)) || lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
}

async function isDenied(run: Run, path: string): Promise<boolean> {
  const effect = await reads(run, path);
  const { decision } = await run.judge({ tool: READING, input: { path }, effects: [effect] });
  const isMarkdown = 'realPath' in effect && /\.mdc?$/i.test(effect.realPath ?? path);
  return decision === 'deny' || (decision === 'ask' && !isMarkdown);
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
