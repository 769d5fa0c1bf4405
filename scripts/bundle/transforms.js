// What the bundler changes in the code, each time for the sake of a quick start.
import { join } from 'node:path';
import { Visitor } from 'rolldown/utils';

/** @typedef {import('rolldown').Plugin} Plugin */
/** @typedef {[start: number, end: number, text: string]} Change */

/**
 * The first use of Node's `Headers` loads all of its `fetch`.
 * @type {Plugin}
 */
export const lightHeaders = {
  name: 'light-headers',
  transform: {
    filter: { id: /@ai-sdk\/provider-utils\//, code: /\bHeaders\b/ },
    handler: (code) =>
      `import { Headers } from ${JSON.stringify(join(import.meta.dirname, 'light-headers.ts'))};\n${code}`,
  },
};

/**
 * The catalogue's files are copied next to the chunks.
 * @type {Plugin}
 */
export const catalogueBeside = {
  name: 'catalogue-beside',
  transform: {
    filter: { id: /ai-sdk\/catalogue\.js$/ },
    handler: (code) => code.replace('../../catalogue', 'catalogue'),
  },
};

/**
 * Readies each finished chunk for the launcher. An earlier hook would not do, since the bundler tidies such changes away.
 * @type {Plugin}
 */
export const forLauncher = {
  name: 'for-launcher',
  generateBundle(_, files) {
    for (const chunk of Object.values(files).filter((file) => file.type === 'chunk')) {
      /** @type {Change[]} */
      const changes = [];
      new Visitor({
        // Code from a cache cannot use `import()`, so the launcher lends it one.
        ImportExpression: ({ start }) => void changes.push([start, start + 'import'.length, 'importModule']),
        // V8 builds `{ ...a, b }` from a copy of `a` whose shape it shares with no other object, which takes five
        // times as long as adding to an empty one. An empty spread in front changes nothing else.
        ObjectExpression({ properties: [first, second] }) {
          if (first?.type === 'SpreadElement' && second) changes.push([first.start, first.start, '...null, ']);
        },
        TaggedTemplateExpression({ start, end }) {
          const template = chunk.code.slice(start, end);
          if (asAscii(template) !== template) throw new Error(`Escapes would change what ${template} means.`);
        },
      }).visit(this.parse(chunk.code));
      chunk.code = asAscii(applied(changes, chunk.code));
    }
  },
};

/**
 * Such a chunk needs no decoding, and takes one byte of memory for each character instead of two.
 * @param {string} code
 */
function asAscii(code) {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/**
 * @param {Change[]} changes
 * @param {string} code
 */
function applied(changes, code) {
  const sorted = changes.toSorted(([a], [b]) => a - b);
  const pieces = sorted.map(([start, , text], index) => code.slice(sorted[index - 1]?.[1] ?? 0, start) + text);
  return pieces.join('') + code.slice(sorted.at(-1)?.[1] ?? 0);
}
