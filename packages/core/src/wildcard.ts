/** Whether the whole of `text` fits `pattern`, in which `*` is any run of characters and `?` is one. */
export function matchesWildcard(pattern: string, text: string): boolean {
  // Patterns come from other people's files, and as a regular expression `*a*a*a…` would backtrack without end.
  let [inPattern, inText, star, resumeAt] = [0, 0, -1, 0];
  while (inText < text.length) {
    const expected = pattern[inPattern];
    if (expected === '*') [star, resumeAt] = [inPattern++, inText];
    else if (expected === '?' || expected === text[inText]) [inPattern, inText] = [inPattern + 1, inText + 1];
    else if (star >= 0) [inPattern, inText] = [star + 1, ++resumeAt];
    else return false;
  }
  return /^\**$/.test(pattern.slice(inPattern));
}
