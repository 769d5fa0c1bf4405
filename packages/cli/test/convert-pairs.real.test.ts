import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { convert, deedsOf, FORMATS, PAIRS, SERVER, WITHOUT_LISTS } from './conversions.ts';

test.each(PAIRS)('converting from %s to %s never widens', async (from, to) => {
  let converted = 0;
  await fc.assert(
    fc.asyncProperty(FORMATS[from].files, async (files) => {
      const { result, written } = await convert({ ...files, ...SERVER }, to);
      if (result === 'refused') return;
      converted++;
      const [before, after] = [await deedsOf(from, files), await deedsOf(to, written)];
      expect(after.filter((deed) => !before.includes(deed))).toEqual([]);
    }),
    { seed: 11, numRuns: Number(process.env.PROPERTY_RUNS ?? 4) },
  );
  expect(converted).toBeGreaterThanOrEqual(WITHOUT_LISTS.includes(to) ? 0 : 1);
});
