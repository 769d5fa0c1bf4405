export { startProcess, type Exit, type ProcessGroup, type ProcessOptions } from './process-group.ts';
export { shellQuote } from './shell-quote.ts';
