import { fileURLToPath } from 'node:url';
import { allowEverything, call, createHarness, type HarnessOptions } from '@troupejs/testing';
import code from '@troupejs/tools-code';
import files from '@troupejs/tools-files';

/** With the real typescript-language-server, which is a development dependency. */
export const PATH = `${fileURLToPath(new URL('../node_modules/.bin', import.meta.url))}:${process.env.PATH}`;

export const project = {
  'tsconfig.json': { compilerOptions: { strict: true, lib: ['es5'], types: [] } },
  'sum.ts': '/** Adds up. */\nexport function total(a: number, b: number) {\n  return a + b;\n}\n',
  'cart.ts': "\ufeffimport { total } from './sum';\r\nexport const label = '🛒 total', price = total(1, 2);\r\n",
  'my shop/till.ts': "import { total } from '../sum';\nexport const tools = { total };\n",
};

export const atTotal = { path: 'sum.ts', line: 2, symbol: 'total' };

export async function perform(steps: readonly (readonly [string, object])[], options: Partial<HarnessOptions> = {}) {
  const script = [...steps.map(([tool, input]) => call(tool, input)), 'Done.'];
  const harness = createHarness({
    files: project,
    env: { PATH },
    plugins: [code, files, allowEverything],
    script,
    ...options,
  });
  const record = await harness.run();
  return { ...harness, ...record, texts: record.results.map(({ text }) => text) };
}
