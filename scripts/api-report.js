// Writes the public types of each published package to api/, so that a break shows in a diff. With --check, it only compares.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { rolldown } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';

const root = join(import.meta.dirname, '..');
const reportFolder = join(root, 'api');

/** Each entry point that can be imported, with the declarations that the build emitted for it. */
function entryPoints() {
  const folders = ['packages', 'plugins'].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => join(root, group, name)),
  );
  return folders
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .flatMap((folder) => {
      const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
      /** @type {Record<string, string>} */
      const targets = typeof manifest.exports === 'string' ? { '.': manifest.exports } : (manifest.exports ?? {});
      return Object.entries(manifest.private ? {} : targets)
        .filter(([, target]) => target.endsWith('.js'))
        .map(([subpath, target]) => ({
          report: `${join(manifest.name.replace('@troupejs/', ''), subpath).replaceAll('/', '.')}.d.ts`,
          declarations: join(folder, target.replace(/\.js$/, '.d.ts')),
        }));
    });
}

const entries = entryPoints();

/**
 * Whether an import leads to another package, or to another entry point of this one.
 * @param {string} id
 * @param {string} [importer]
 */
function hasOwnReport(id, importer) {
  if (importer === undefined || isAbsolute(id)) return false;
  const target = join(dirname(importer), id.replace(/\.ts$/, '.d.ts'));
  return !id.startsWith('.') || entries.some(({ declarations }) => declarations === target);
}

/**
 * All that an entry point exports, and all that those types name, without comments.
 * @param {string} declarations
 */
async function reportOf(declarations) {
  const bundle = await rolldown({
    input: declarations,
    external: hasOwnReport,
    makeAbsoluteExternalsRelative: false,
    plugins: [dts({ dtsInput: true, tsconfig: false, sideEffects: true })],
    checks: { pluginTimings: false },
  });
  const { output } = await bundle.generate();
  await bundle.close();
  const lines = output[0].code
    .replace(/\/\*\*[^]*?\*\//g, '')
    // The bundler numbers its names for imported packages in whatever order it happens to read the files.
    .replace(/\b(_\w+?)\d+(?=\.| from)/g, '$1')
    .replace(/^export \{ (.*) \};$/m, (_, names) => `export {\n  ${names.replaceAll(', ', ',\n  ')},\n};`)
    .split('\n');
  return `${lines.filter((line) => !/^\s*($|\/\/|private )/.test(line)).join('\n')}\n`;
}

const wanted = new Map(
  await Promise.all(
    entries.map(async (each) => /** @type {const} */ ([each.report, await reportOf(each.declarations)])),
  ),
);
mkdirSync(reportFolder, { recursive: true });
const stored = new Map(readdirSync(reportFolder).map((name) => [name, readFileSync(join(reportFolder, name), 'utf8')]));
const stale = [...new Set([...stored.keys(), ...wanted.keys()])].filter(
  (name) => stored.get(name) !== wanted.get(name),
);

if (!process.argv.includes('--check')) {
  for (const name of stale) {
    const report = wanted.get(name);
    if (report === undefined) rmSync(join(reportFolder, name));
    else writeFileSync(join(reportFolder, name), report);
  }
} else if (stale.length > 0) {
  console.error(`The public types differ from their reports:\n${stale.map((name) => `  api/${name}`).join('\n')}`);
  console.error('Run "npm run api", and read the diff: whatever was released must keep working.');
  process.exitCode = 1;
}
