/** Backticks that no run of them in the text can close. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** Text that stays text in Markdown, where it could otherwise hide part of itself, add a link or load an image. */
export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}\n${text}\n${fence}`;
}

/** The same for one line. */
export function inlineCode(line: string): string {
  const fence = fenceFor(line, 1);
  return `${fence} ${line} ${fence}`;
}
