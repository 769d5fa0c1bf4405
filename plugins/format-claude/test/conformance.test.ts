import { expect, test } from '@jest/globals';
import { loaderConformance } from '@troupejs/testing';
import plugin from '../src/index.ts';
import { agentFile } from './support.ts';

const checks = loaderConformance({
  plugins: [plugin],
  format: 'claude',
  path: (name) => `.claude/agents/${name}.md`,
  reader: (name) => agentFile('disallowedTools: Write, Edit', name),
  writer: (name) => agentFile('tools: Write', name),
  broken: (name) => agentFile('maxTurns: many', name),
});

test.each(checks)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
