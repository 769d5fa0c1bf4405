/**
 * The records of a stream of text, a batch for each chunk. A record is kept only up to one character past `longest`,
 * so an endless one takes no memory and a cut one can be told by its length.
 */
export async function* recordsOf(
  chunks: AsyncIterable<string> | Iterable<string>,
  separator: string,
  longest: number,
): AsyncGenerator<string[]> {
  let rest = '';
  for await (const chunk of chunks) {
    const records = (rest + chunk).split(separator).map((record) => record.slice(0, longest + 1));
    rest = records.pop() ?? '';
    yield records;
  }
  if (rest) yield [rest];
}
