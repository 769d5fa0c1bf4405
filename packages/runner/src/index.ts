export { runCommandLine, type CommandLineOptions } from './command-line.ts';
export { createTroupe, type TroupeOptions } from './create-troupe.ts';
export { main } from './main.ts';
export { streamEvents } from './stream-events.ts';
