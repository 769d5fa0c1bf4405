import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { KINDS, type Kind } from './kinds.ts';
import type { Names } from './names.ts';

const HOME = fileURLToPath(new URL('..', import.meta.url));

const TSCONFIG = {
  compilerOptions: {
    target: 'es2023',
    module: 'nodenext',
    types: ['node'],
    strict: true,
    declaration: true,
    skipLibCheck: true,
    rootDir: 'src',
    outDir: 'dist',
  },
  include: ['src'],
};

/** Writes the plugin into a folder that is new or empty. */
export function scaffold(kind: Kind, names: Names): void {
  const { folder } = names;
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new Error(`${folder} already exists, and nothing was written. Choose another name, or move it.`);
  }
  const files = {
    ...sourcesOf(kind, names),
    'package.json': json(manifestOf(kind, names)),
    'tsconfig.json': json(TSCONFIG),
    'README.md': readmeOf(kind, names),
    '.gitignore': 'node_modules/\ndist/\n',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { flag: 'wx' });
  }
}

function sourcesOf(kind: Kind, { id, snakeId }: Names): Record<string, string> {
  const template = join(HOME, 'templates', kind);
  const fill = (text: string): string =>
    text.replace(/__(id|snake_id|SNAKE_ID)__/g, (_, key) =>
      key === 'id' ? id : key === 'snake_id' ? snakeId : snakeId.toUpperCase(),
    );
  const paths = readdirSync(template, { recursive: true, encoding: 'utf8' });
  const files = paths.filter((path) => statSync(join(template, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, fill(readFileSync(join(template, path), 'utf8'))]));
}

function manifestOf(kind: Kind, names: Names): object {
  // Troupe's packages are released together, so this package's version is theirs.
  const { version, engines } = JSON.parse(readFileSync(join(HOME, 'package.json'), 'utf8'));
  return {
    name: names.packageName,
    version: '0.1.0',
    description: KINDS[kind].summary(names),
    keywords: ['troupe-plugin'],
    type: 'module',
    engines,
    exports: './dist/index.js',
    files: ['dist'],
    scripts: { build: 'tsc', test: 'tsc && node --test', prepack: 'tsc' },
    dependencies: { '@troupejs/kit': `^${version}`, ...KINDS[kind].dependencies },
    peerDependencies: { '@troupejs/core': `^${version}` },
    devDependencies: { '@troupejs/testing': `^${version}`, '@types/node': '^20.19.0', typescript: '^7.1.2' },
  };
}

function readmeOf(kind: Kind, names: Names): string {
  return `# ${names.packageName}

${KINDS[kind].summary(names)}

\`npm test\` builds it and runs Troupe's conformance suite on it. To use it in a run, from the folder above:

\`\`\`sh
${KINDS[kind].run(names).replaceAll('\n  ', '\n')}
\`\`\`
`;
}

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
