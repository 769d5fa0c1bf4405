/**
 * In the bundle, this stands in for the global `Headers` inside the AI SDK, which only merges plain records with it.
 * The first use of the global one loads all of Node's `fetch`. The HTTP client still checks each name and value.
 */
export class Headers extends Map<string, string> {
  constructor(given: Iterable<[string, string]> | Readonly<Record<string, string>> = {}) {
    super(Symbol.iterator in given ? given : Object.entries(given));
  }

  override get(name: string): string | undefined {
    return super.get(name.toLowerCase());
  }

  override set(name: string, value: string): this {
    return super.set(name.toLowerCase(), value.trim());
  }

  override delete(name: string): boolean {
    return super.delete(name.toLowerCase());
  }
}
