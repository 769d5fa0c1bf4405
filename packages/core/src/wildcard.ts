/** Whether the whole of `text` fits `pattern`, in which `*` is any run of characters and `?` is one. */
export function matchesWildcard(pattern: string, text: string): boolean {
  // Patterns come from other people's files, and as a regular expression `*a*a*a…` would backtrack without end.
  let inPattern = 0;
  let inText = 0;
  let lastStar = -1;
  let endOfStar = 0;
  while (inText < text.length) {
    const expected = pattern[inPattern];
    if (expected === '*') {
      lastStar = inPattern++;
      endOfStar = inText;
    } else if (expected === '?' || expected === text[inText]) {
      inPattern++;
      inText++;
    } else if (lastStar >= 0) {
      inPattern = lastStar + 1;
      inText = ++endOfStar;
    } else {
      return false;
    }
  }
  return /^\**$/.test(pattern.slice(inPattern));
}
