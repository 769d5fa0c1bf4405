import type { Call, Schema, Tool } from './protocols/protocol.ts';

const TOOL_NAMES = {
  read: /^(read|read_?file|view_?file)$/i,
  write: /^(write|write_?file)$/i,
  edit: /^(edit|edit_?file|replace)$/i,
  shell: /^(bash|shell|shell_command|exec_command|run_(shell_|terminal_)?command)$/i,
  delegate: /^(agent|task|delegate|subagent|(spawn|invoke|run)_?(sub)?agent)$/i,
  wait: /^wait_?agents?$/i,
  finish: /^complete_task$/i,
};

/** Builds calls to a client's own tools, found by name. Each gives no call when the client has no such tool. */
export class ToolCaller {
  constructor(private readonly tools: readonly Tool[]) {}

  shell(command: string): Call[] {
    return this.build('shell', [
      [/^(command|cmd)$/, command],
      [/^login$/, false],
      [/^yield_time_ms$/, 30_000],
    ]);
  }

  /** A client with no read tool reads through its shell. */
  read(file: string): Call[] {
    const direct = this.build('read', [[/^(file_?|absolute_)?path$|^(target_)?file$/i, file]]);
    return direct.length > 0 ? direct : this.shell(`cat '${file}'`);
  }

  write(file: string, text: string): Call[] {
    return this.build('write', [
      [/^(file_?)?path$/i, file],
      [/^content$/, text],
    ]);
  }

  /** A client with no tool that replaces text edits through its shell. Both texts are plain words. */
  edit(file: string, oldText: string, newText: string): Call[] {
    const direct = this.build('edit', [
      [/^(file_?)?path$/i, file],
      [/^old_?(string|text)$/i, oldText],
      [/^new_?(string|text)$/i, newText],
      [/^edits$/, [{ oldText, newText }]],
    ]);
    return direct.length > 0 ? direct : this.shell(`sed -i 's/${oldText}/${newText}/' '${file}'`);
  }

  delegate(prompt: string, agent: string): Call[] {
    return this.build('delegate', [
      [/^(prompt|message|task)$/, prompt],
      [/^(sub)?agent(_type|_name)?$/, agent],
      [/background/, false],
    ]);
  }

  /** For clients whose delegate tool returns an id at once. */
  wait(id: string): Call[] {
    return this.build('wait', [[/^(targets|ids)$/, [id]]]);
  }

  /** For clients whose subagents must hand in their answer through a tool. */
  finish(text: string): Call[] {
    const required = ({ properties = {}, required: keys = [] }: Schema = {}): [string, unknown][] =>
      keys.map((key) => [key, properties[key]?.properties ? Object.fromEntries(required(properties[key])) : text]);
    return this.build(
      'finish',
      required(this.find('finish')?.schema).map(([key, value]) => [new RegExp(`^${key}$`), value]),
    );
  }

  private find(role: keyof typeof TOOL_NAMES): Tool | undefined {
    return this.tools.find(({ name }) => TOOL_NAMES[role].test(name));
  }

  private build(role: keyof typeof TOOL_NAMES, byParameter: readonly [RegExp, unknown][]): Call[] {
    const tool = this.find(role);
    if (!tool) return [];
    const input: Record<string, unknown> = {};
    for (const [key, { type, anyOf }] of Object.entries(tool.schema?.properties ?? {})) {
      const value = byParameter.find(([name]) => name.test(key))?.[1];
      const isNullable = [type, anyOf?.map((option) => option.type)].flat().includes('null');
      if (value !== undefined) input[key] = value;
      else if (tool.schema?.required?.includes(key)) input[key] = isNullable ? null : 'benchmark step';
    }
    return [{ name: tool.name, namespace: tool.namespace, json: JSON.stringify(input) }];
  }
}
