import { expect, test } from '@jest/globals';
import { loaderConformance } from '@troupejs/testing';
import plugin from '../src/index.ts';
import { agentFile } from './support.ts';

const checks = loaderConformance({
  plugins: [plugin],
  format: 'firebender',
  path: (name) => `.firebender/agents/${name}.md`,
  reader: (name) => agentFile('tools: read', name),
  writer: (name) => agentFile('tools: edit', name),
  broken: (name) => agentFile('tools: 7', name),
});

test.each(checks)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
