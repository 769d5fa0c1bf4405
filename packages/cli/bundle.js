// Bundles the CLI as CommonJS chunks, and the launcher that runs them through V8's code cache.
import { cpSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import license from 'rollup-plugin-license';
import { catalogueBeside, forLauncher, lightHeaders, quickSpreads } from './bundle-plugins.js';
import manifest from './package.json' with { type: 'json' };

const { output } = await build({
  input: 'dist/main.js',
  platform: 'node',
  resolve: { mainFields: ['module', 'main'] },
  // What is installed beside the bundle holds programs, which cannot be bundled. cosmiconfig's .ts loader is not used.
  external: [...Object.keys(manifest.dependencies), 'typescript'],
  plugins: [
    lightHeaders,
    catalogueBeside,
    quickSpreads,
    forLauncher,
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
writeFileSync('bundle/package.json', `${JSON.stringify({ type: 'commonjs' })}\n`);

// For the test of what loads at start-up.
const chunks = output.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file.moduleIds]] : []));
writeFileSync('dist/chunks.json', JSON.stringify(Object.fromEntries(chunks)));
