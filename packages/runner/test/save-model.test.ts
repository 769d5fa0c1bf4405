import { expect, test } from '@jest/globals';
import { configurationSlot } from '@troupejs/kit/contracts';
import { cleanEnvironment } from '#test/cli';
import { createTroupe } from '@troupejs/runner';
import { createWorkspace, onCleanUp } from '@troupejs/testing';

async function withFile(name: string, text: string | undefined) {
  const path = `~/.config/troupe/${name}`;
  const workspace = createWorkspace(text === undefined ? {} : { [path]: text });
  const runtime = await createTroupe({ cwd: workspace.cwd, env: { HOME: workspace.home } });
  onCleanUp(() => runtime.close());
  return { workspace, configuration: runtime.get(configurationSlot), read: () => workspace.read(path) };
}

test.each([
  ['config.json', undefined, '{\n  "model": "a/b"\n}\n'],
  ['config.json', '{\r\n\t"agent": "x"\r\n}\r\n', '{\r\n\t"model": "a/b",\r\n\t"agent": "x"\r\n}\r\n'],
  ['config.yml', '# Mine\r\nagent: x', '# Mine\r\nagent: x\r\nmodel: "a/b"\r\n'],
  ['.trouperc', 'model: old\nagent: x\n', 'model: "a/b"\nagent: x\n'],
])('saves the model in %s holding %j, and a reload has it', async (name, before, after) => {
  const { configuration, read, workspace } = await withFile(name, before);
  await configuration.saveModel('a/b');
  expect(read()).toBe(after);
  const reloaded = await createTroupe({ cwd: workspace.cwd, env: cleanEnvironment(workspace) });
  onCleanUp(() => reloaded.close());
  expect(reloaded.environment.settings.model).toBe('a/b');
});

test.each([
  ['config.cjs', 'module.exports = {};'],
  ['config.yaml', '  agent: x\n'],
])('leaves %s holding %j as it is, and says what to add', async (name, text) => {
  const { configuration, read } = await withFile(name, text);
  await expect(configuration.saveModel('a/b')).rejects.toThrow('Set "model" there to "a/b" yourself.');
  expect(read()).toBe(text);
});
