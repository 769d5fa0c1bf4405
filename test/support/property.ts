import fc from 'fast-check';

/** Quick and seeded, unless `RUNS` and `SEED` ask for a longer search or another one. */
export async function holds(property: fc.IAsyncProperty<unknown[]> | fc.IProperty<unknown[]>, quickRuns: number) {
  const { RUNS, SEED } = process.env;
  await fc.assert(property, { seed: Number(SEED ?? 1), numRuns: Number(RUNS ?? quickRuns) });
}

/** For the test around it, since a long search takes as long as it takes. */
export const PROPERTY_TIMEOUT = process.env.RUNS ? 3_600_000 : 120_000;

/** Text after a few slips, each of which drops some characters and puts one of `pieces` in their place. */
export function damaged(text: fc.Arbitrary<string>, pieces: readonly string[], most = 3) {
  const slip = fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 1, 1, 1, 2, 9), fc.constantFrom('', ...pieces));
  return fc.tuple(text, fc.array(slip, { minLength: 1, maxLength: most })).map(([whole, slips]) =>
    slips.reduce((rest, [place, length, piece]) => {
      const at = place % (rest.length + 1);
      return rest.slice(0, at) + piece + rest.slice(at + length);
    }, whole),
  );
}
