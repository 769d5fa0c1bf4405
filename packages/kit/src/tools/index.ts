export { defineTool, type ObjectSchema } from './define-tool.ts';
export { pathIn, reads, writes } from './path-effects.ts';
export { perConversation } from './per-conversation.ts';
