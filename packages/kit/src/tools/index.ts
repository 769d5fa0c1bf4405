export { objectSchema } from './object-schema.ts';
export { agreedPath, deletes, pathIn, reads, shownPath, writes } from './path-effects.ts';
export { perConversation, perRun } from './per-conversation.ts';
export { wireName, withDigest } from './wire-name.ts';
export { withinTime } from './within-time.ts';
export { probe } from './probe.ts';
export { isNews, warnOfFault, warnOnce } from './warn-once.ts';
export { isObject, withoutOldFlags } from './schemas.ts';
export { mayRead } from './may-read.ts';
