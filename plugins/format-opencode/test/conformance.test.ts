import { expect, test } from '@jest/globals';
import { loaderConformance } from '@troupejs/testing';
import plugin from '../src/index.ts';
import { agentFile } from './support.ts';

const checks = loaderConformance({
  plugins: [plugin],
  format: 'opencode',
  path: (name) => `.opencode/agent/${name}.md`,
  reader: () => agentFile('tools:\n  write: false\n  edit: false'),
  writer: () => agentFile(),
  broken: () => agentFile('tools:\n  write: never'),
});

test.each(checks)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
