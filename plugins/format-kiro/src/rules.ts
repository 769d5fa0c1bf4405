import type { Environment } from '@troupejs/core';
import type { PermissionLayer, PermissionRule, Subject } from '@troupejs/kit/contracts';
import { types, type Field, type ValueType } from '@troupejs/kit/formats';
import type { Context } from './agent.ts';
import { localToolsIn, serverIn } from './tools.ts';

const expressions: ValueType<string[]> = {
  expected: 'a list of regular expressions',
  read(value) {
    try {
      return types.texts.read(value)?.filter((each) => new RegExp(each));
    } catch {
      return undefined;
    }
  },
};

/** What `allowedTools` approves, and what `toolsSettings` approves and refuses. A refusal beats every approval. */
export function readRules(
  file: Field,
  agent: string,
  context: Context,
): { layers: PermissionLayer[]; named: string[] } {
  const { reader, toolNames } = context;
  const settings = file.get('toolsSettings');
  const sections = !settings.isBlank && settings.strict(types.map) ? settings.entries() : [];
  const written = sections.map((section) =>
    readSection(section, toolNames.find(section.key)?.tools ?? [], reader.environment),
  );
  const whole = approvalsIn(file.get('allowedTools'), context);
  const approvals = [...whole, ...written.flat().filter(({ decision }) => decision === 'allow')];
  const summary = `let the Kiro agent "${agent}" do this without asking: ${[...new Set(approvals.map(({ text }) => text))].join(', ')}`;
  const isTrusted = approvals.length > 0 && reader.trusts(file.place, summary);
  const admit = (rule: PermissionRule): PermissionRule =>
    rule.decision === 'allow' && !isTrusted ? { ...rule, decision: 'defer' } : rule;

  const children = written.flat().filter(({ effect, decision }) => effect === 'delegate' && decision === 'defer');
  return {
    layers: [isTrusted ? whole : [], ...written.map((layer) => layer.map(admit))].filter((layer) => layer.length > 0),
    named: children.flatMap(({ subject }) => subject?.pattern ?? []),
  };
}

function approvalsIn(field: Field, { toolNames }: Context): PermissionRule[] {
  return (field.lenient(types.names) ?? []).flatMap((text): PermissionRule[] => {
    const rule = { decision: 'allow', text, origin: field.origin } as const;
    const mcp = serverIn(text);
    if (mcp)
      return [{ ...rule, effect: 'mcp', subject: { type: 'wildcard', pattern: `${mcp.server}/${mcp.tool ?? '*'}` } }];
    if (text === '*') field.warn('invalid-value', 'A lone "*" approves nothing. Name the tools, or write "@builtin".');
    return text === '*' ? [] : [...new Set(localToolsIn(text, toolNames))].map((tool) => ({ ...rule, tool }));
  });
}

/** The rules of one tool's settings, in the order in which the last match decides. */
function readSection(section: Field, tools: readonly string[], environment: Environment): PermissionRule[] {
  const rules = (
    key: string,
    decision: PermissionRule['decision'],
    reach: Pick<PermissionRule, 'effect' | 'tool'>,
    subjectOf: (pattern: string) => Subject,
    type = types.texts,
  ): PermissionRule[] => {
    const field = section.get(key);
    const patterns = (decision === 'allow' ? field.lenient(type) : field.strict(type)) ?? [];
    return patterns.map((pattern) => ({
      ...reach,
      decision,
      subject: subjectOf(pattern),
      text: `${key} "${pattern}"`,
      origin: field.origin,
    }));
  };
  const unless = (key: string, effect: PermissionRule['effect'], isOn: boolean): PermissionRule[] =>
    isOn ? [{ decision: 'deny', effect, text: key, origin: section.get(key).origin }] : [];
  const regex = (pattern: string): Subject => ({ type: 'regex', pattern });
  const path = (pattern: string): Subject => pathSubject(pattern, environment);

  if (tools.includes('shell')) {
    return [
      ...unless('denyByDefault', 'execute', section.get('denyByDefault').strict(types.flag) === true),
      ...rules('allowedCommands', 'allow', { effect: 'execute' }, regex, expressions),
      ...rules('deniedCommands', 'deny', { effect: 'execute' }, regex, expressions),
    ];
  }
  if (tools.includes('web_fetch')) {
    const reach = { effect: 'network', tool: 'web_fetch' } as const;
    return [
      ...rules('trusted', 'allow', reach, regex, expressions),
      ...rules('blocked', 'deny', reach, regex, expressions),
    ];
  }
  if (tools.includes('delegate')) {
    const available = rules('availableAgents', 'defer', { effect: 'delegate' }, (pattern) => ({
      type: 'wildcard',
      pattern,
    }));
    return [...unless('availableAgents', 'delegate', available.length > 0), ...available];
  }
  if (!tools.some((tool) => ['read', 'write', 'glob', 'grep'].includes(tool))) return [];
  const effect = tools.includes('write') ? 'write' : 'read';
  // An approval is for that tool. A refusal guards the path from every tool.
  const allowed = tools.flatMap((tool) => rules('allowedPaths', 'allow', { effect, tool }, path));
  return [...allowed, ...rules('deniedPaths', 'deny', { effect }, path)];
}

function pathSubject(pattern: string, { cwd, home }: Environment): Subject {
  if (pattern.startsWith('~/')) return { type: 'gitignore', base: home, pattern: pattern.slice(1) };
  if (pattern.startsWith('/')) return { type: 'gitignore', base: '/', pattern };
  return { type: 'gitignore', base: cwd, pattern: pattern.replace(/^\.\//, '/') };
}
