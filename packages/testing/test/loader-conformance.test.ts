import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import { loaderConformance, testAgent, testPlugin } from '../src/index.ts';

/** It takes a reader's tools away by name, and takes a broken file for a writer. */
const careless = testPlugin('careless', (host) => {
  const read = (name: string) => {
    const path = join(host.environment.cwd, name);
    if (!existsSync(path)) return [];
    const rules = readFileSync(path, 'utf8') === 'reader\n' ? [{ grant: false, name: 'write' }] : [];
    return testAgent(name, {
      id: `careless:${name}`,
      source: { format: 'careless', scope: 'project', path },
      tools: { base: 'all', rules },
    });
  };
  host.add(slots.loader, () => ({
    format: 'careless',
    load: async () => ({ agents: ['one', 'two'].flatMap(read), diagnostics: [] }),
  }));
});

const checks = loaderConformance({
  plugins: [careless],
  format: 'careless',
  path: (name) => name,
  reader: () => 'reader\n',
  writer: () => 'writer\n',
  broken: () => '?',
});

test.each([
  'closes every writing tool',
  'byte-order mark',
  'rejects a broken agent',
  'an oversized file',
  'a link out of',
])('a careless loader fails the check: %s', async (words) => {
  await expect(checks.find(({ name }) => name.includes(words)).run()).rejects.toMatchObject({ code: 'ERR_ASSERTION' });
});
