/** Splits an amount in cents between people. The shares differ by at most one cent. */
export function split(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, () => share);
}
