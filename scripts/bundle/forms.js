// The forms into which a package's compiled modules are bundled. Each runs in the package's own folder.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import license from 'rollup-plugin-license';
import { catalogueBeside, forLauncher, lightHeaders } from './transforms.js';

const PACKAGES = join(import.meta.dirname, '../../packages');
/** These hold programs or start workers from their own files. cosmiconfig's loader for TypeScript is not used. */
const NEVER_BUNDLED = ['@anthropic-ai/sandbox-runtime', '@vscode/ripgrep', 'unpdf', 'koffi', 'typescript'];
const FOR_A_REQUEST = /kit\/dist\/(ai-sdk\/client|direct\/|git\/)|provider-anthropic\/dist\/connect/;

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
/** @type {import('rolldown').InputOptions} */
const common = { platform: 'node', resolve: { mainFields: ['module', 'main'] }, checks: { pluginTimings: false } };
const comments = { legal: true, annotation: false, jsdoc: false };

/** @param {string} folder */
const licenses = (folder) => license({ thirdParty: { output: `${folder}/THIRD-PARTY-LICENSES.txt` } });

/** `lib/`: what importing the published package gives. It holds the parts that it uses of its `devDependencies`. */
export async function library() {
  const installed = [...NEVER_BUNDLED, ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })];
  await build({
    ...common,
    input: 'dist/index.js',
    external: (id) => installed.some((name) => id === name || id.startsWith(`${name}/`)),
    plugins: [licenses('lib')],
    output: { dir: 'lib', cleanDir: true, comments },
  });
}

/**
 * `bundle/`: CommonJS chunks, which the launcher runs through V8's code cache.
 * @param {string} input
 * @param {(id: string) => boolean} isShared
 */
async function chunks(input, isShared) {
  const { output } = await build({
    ...common,
    input,
    external: (id) => NEVER_BUNDLED.includes(id) || isShared(id),
    plugins: [lightHeaders, catalogueBeside, forLauncher, licenses('bundle')],
    output: {
      dir: 'bundle',
      cleanDir: true,
      format: 'cjs',
      strict: true,
      exports: 'named',
      entryFileNames: '[name]-[hash].js',
      // All that every start needs is one file to read, instead of dozens, and so is all that a first request needs.
      codeSplitting: {
        groups: [
          { name: 'start', tags: ['$initial'] },
          { name: 'request', test: FOR_A_REQUEST },
        ],
      },
      comments,
    },
  });
  const main = output[0].fileName;
  writeFileSync('bundle/package.json', `${JSON.stringify({ type: 'commonjs', version: manifest.version, main })}\n`);
  return output;
}

/** A plugin for the runner's launcher, which lends it the core, most of the kit and the plugins that it brings. */
export async function plugin() {
  const lent = readFileSync(join(PACKAGES, 'runner/src/plugins/lent.ts'), 'utf8');
  await chunks('dist/index.js', (id) =>
    id.startsWith('@troupejs/kit/') ? lent.includes(`'${id}'`) : id.startsWith('@troupejs/'),
  );
}

/**
 * A whole program, with its launcher as `bundle/troupe.js`.
 * @param {string} input
 */
export async function program(input) {
  const output = await chunks(input, () => false);
  await build({
    ...common,
    input: { troupe: join(PACKAGES, 'runner/dist/launcher/index.js') },
    transform: { define: { MAIN_CHUNK: JSON.stringify(output[0].fileName) } },
    treeshake: { moduleSideEffects: false },
    output: { dir: 'bundle', format: 'cjs', strict: true },
  });
  // The model catalogue stays in files, each of which is read only when its service is used.
  cpSync(join(PACKAGES, 'kit/catalogue'), 'bundle/catalogue', { recursive: true });

  // For the test of what loads at start-up.
  const modules = output.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file.moduleIds]] : []));
  writeFileSync('dist/chunks.json', JSON.stringify(Object.fromEntries(modules)));
}
