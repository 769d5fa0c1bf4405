export { hookFields, readHooks, type HookSyntax } from './read.ts';
export { revisedArgument, withRevisedFiles } from './revised.ts';
export { hookScripts } from './scripts.ts';
export { fitsNames, fitsPattern, subjectOf, transcriptOf, usualAnswer, usualInput } from './usual.ts';
