/** Troupe's messages are written for the command line. Where the chat has a command for the job, it names that. */
const IN_CHAT: readonly (readonly [RegExp, string])[] = [
  [
    /^Skipped until you approve it with "troupe trust":.*/s,
    'What this project is not trusted with is skipped. See /trust.',
  ],
  [/"troupe trust"/g, '/trust'],
  [/"troupe agent list"/g, '/agents'],
  [/"troupe session list"/g, '/resume'],
  [/"troupe auth login( [\w.-]+)?"/g, '/login$1'],
  [/(?<=\s)--model\b/g, '/model'],
  [/(?<=\s)--effort\b/g, '/effort'],
  [/(?<=\s)--permission-mode\b/g, '/permissions'],
];

export function inChatWords(message: string): string {
  return IN_CHAT.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
}
