// What the bundler changes in the code, each time for the sake of a quick start.
import { resolve } from 'node:path';
import { Visitor } from 'rolldown/utils';

/** @typedef {import('rolldown').Plugin} Plugin */

/**
 * The first use of Node's `Headers` loads all of its `fetch`.
 * @type {Plugin}
 */
export const lightHeaders = {
  name: 'light-headers',
  transform: {
    filter: { id: /@ai-sdk\/provider-utils\//, code: /\bHeaders\b/ },
    handler: (code) => `import { Headers } from ${JSON.stringify(resolve('dist/light-headers.js'))};\n${code}`,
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
 * V8 builds `{ ...a, b }` from a copy of `a` whose shape it shares with no other object, which takes five times as
 * long as adding to an empty one. An empty spread in front changes nothing else.
 * @type {Plugin}
 */
export const quickSpreads = {
  name: 'quick-spreads',
  renderChunk(code) {
    const changes = [];
    new Visitor({
      ObjectExpression({ properties: [first, second] }) {
        if (first?.type === 'SpreadElement' && second) changes.push([first.start, first.start, '...null, ']);
      },
    }).visit(this.parse(code));
    return applied(changes, code);
  },
};

/**
 * Code from a cache cannot use `import()`, so the launcher lends it one. A chunk of ASCII needs no decoding, and
 * takes one byte of memory for each character instead of two.
 * @type {Plugin}
 */
export const forLauncher = {
  name: 'for-launcher',
  renderChunk(code) {
    const changes = [];
    new Visitor({
      ImportExpression: ({ start }) => void changes.push([start, start + 'import'.length, 'importModule']),
      TaggedTemplateExpression({ start, end }) {
        if (/\P{ASCII}/u.test(code.slice(start, end))) throw new Error(`Escape ${code.slice(start, end)} as ASCII.`);
      },
    }).visit(this.parse(code));
    return applied(changes, code).replace(
      /[\x80-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  },
};

/**
 * @param {[start: number, end: number, text: string][]} changes
 * @param {string} code
 */
function applied(changes, code) {
  const sorted = changes.toSorted(([a], [b]) => a - b);
  const pieces = sorted.map(([start, , text], index) => code.slice(sorted[index - 1]?.[1] ?? 0, start) + text);
  return pieces.join('') + code.slice(sorted.at(-1)?.[1] ?? 0);
}
