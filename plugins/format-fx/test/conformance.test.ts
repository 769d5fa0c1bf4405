import { expect, test } from '@jest/globals';
import { loaderConformance } from '@troupejs/testing';
import plugin from '../src/index.ts';
import { profile } from './support.ts';

const checks = loaderConformance({
  plugins: [plugin],
  format: 'fx',
  path: (name) => `.fx/agents/${name}/profile.json`,
  reader: () => JSON.stringify(profile({ tools: ['*', '!write_file', '!edit_file'] }), null, 2),
  writer: () => JSON.stringify(profile()),
  broken: () => JSON.stringify(profile({ tools: 'read_file' })),
});

test.each(checks)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
