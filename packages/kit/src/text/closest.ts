import distance from 'damerau-levenshtein';

/** The candidate that `word` is most likely a slip for, if one is near enough. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let tolerated = word.length > 5 ? 2 : 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > tolerated) continue;
    const { steps } = distance(word.toLowerCase(), candidate.toLowerCase());
    if (steps <= tolerated) [best, tolerated] = [candidate, steps - 1];
  }
  return best;
}

/** A sentence to end a message with, leading space included, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const meant = closest(word, candidates);
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}
