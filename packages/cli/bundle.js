// Bundles the CLI as CommonJS chunks, and the launcher that runs them through V8's code cache.
import { cpSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';
import { Visitor } from 'rolldown/utils';
import license from 'rollup-plugin-license';
import manifest from './package.json' with { type: 'json' };

/** @type {import('rolldown').Plugin} */
const importThroughLauncher = {
  name: 'import-through-launcher',
  renderChunk(code) {
    const starts = [0];
    new Visitor({ ImportExpression: ({ start }) => void starts.push(start) }).visit(this.parse(code));
    return starts
      .map((start, index) => code.slice(start + (index && 'import'.length), starts[index + 1]))
      .join('importModule');
  },
};

/** @type {import('rolldown').Plugin} */
const lightHeaders = {
  name: 'light-headers',
  transform: {
    filter: { id: /@ai-sdk\/provider-utils\//, code: /\bHeaders\b/ },
    handler: (code) => `import { Headers } from ${JSON.stringify(resolve('dist/light-headers.js'))};\n${code}`,
  },
};

const { output } = await build({
  input: 'dist/main.js',
  platform: 'node',
  resolve: { mainFields: ['module', 'main'] },
  // What is installed beside the bundle holds programs, which cannot be bundled. cosmiconfig's .ts loader is not used.
  external: [...Object.keys(manifest.dependencies), 'typescript'],
  plugins: [
    lightHeaders,
    importThroughLauncher,
    license({ thirdParty: { output: 'bundle/THIRD-PARTY-LICENSES.txt' } }),
  ],
  output: {
    dir: 'bundle',
    cleanDir: true,
    format: 'cjs',
    strict: true,
    entryFileNames: '[name]-[hash].js',
    // All that every start needs is one file to read, instead of dozens.
    codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] },
    comments: { legal: true, annotation: false, jsdoc: false },
  },
});

await build({
  input: { troupe: 'dist/launcher/index.js' },
  platform: 'node',
  transform: { define: { MAIN_CHUNK: JSON.stringify(output[0].fileName) } },
  treeshake: { moduleSideEffects: false },
  output: { dir: 'bundle', format: 'cjs', strict: true },
});
// The model catalogue stays in files, each of which is read only when its service is used.
cpSync('../kit/catalogue', 'bundle/catalogue', { recursive: true });
const imports = { '#catalogue/*': './catalogue/*.json' };
writeFileSync('bundle/package.json', `${JSON.stringify({ type: 'commonjs', imports })}\n`);

// For the test of what loads at start-up.
const chunks = output.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file.moduleIds]] : []));
writeFileSync('dist/chunks.json', JSON.stringify(Object.fromEntries(chunks)));
