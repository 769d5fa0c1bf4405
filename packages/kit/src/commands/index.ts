export { commandsIn, MOST_AT_START, prepareFile, type CommandFile, type CommandFolder } from './files.ts';
export { findPromptCommand, listPromptCommands, parseSlash, prepareCommand, type PromptCommands } from './listing.ts';
export { renderParts } from './render.ts';
export {
  FILE_MARKS,
  splitArguments,
  toParts,
  USUAL_MARKS,
  zeroBased,
  type Marks,
  type Placeholders,
} from './template.ts';
