import type { Environment } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import { askInsteadOf, types, type Field, type FormatReader } from '@troupejs/kit/formats';

/** The rules of `cli.json`, such as `Shell(git)` and `Read(.env*)`. Deny beats allow. */
export function readPermissions(file: Field, reader: FormatReader): PermissionLayer {
  const [allow, deny] = [file.get('permissions').get('allow'), file.get('permissions').get('deny')];
  const allowed = allow.lenient(types.texts) ?? [];
  const isTrusted =
    allowed.length > 0 && reader.trusts(allow, `let Cursor's agents do this without asking: ${allowed.join(', ')}`);
  const rulesOf = (field: Field, decision: 'allow' | 'deny', texts: readonly string[]): PermissionRule[] =>
    texts.flatMap((text) => {
      const reach = reachOf(text, reader.environment);
      const message = `"${text}" is not a rule. Write Shell(…), Read(…), Write(…), WebFetch(…) or Mcp(…).`;
      if (!reach) field[decision === 'deny' ? 'fail' : 'warn']('invalid-value', message);
      return reach ? { ...reach, decision, text, origin: field.origin } : [];
    });
  const layer = [
    ...rulesOf(allow, 'allow', isTrusted ? allowed : []),
    ...rulesOf(deny, 'deny', deny.strict(types.texts) ?? []),
  ];
  return file.failure === undefined
    ? layer
    : [...askInsteadOf(file), ...layer.filter(({ decision }) => decision === 'deny')];
}

function reachOf(text: string, { projectRoot }: Environment): Pick<PermissionRule, 'effect' | 'subject'> | undefined {
  const [, kind = '', pattern = ''] = /^\s*(\w+)\((.+)\)\s*$/s.exec(text) ?? [];
  const path = { type: 'gitignore', pattern, base: pattern.startsWith('/') ? '/' : projectRoot } as const;
  switch (kind.toLowerCase()) {
    case 'shell':
      return {
        effect: 'execute',
        subject: { type: 'wildcard', pattern: pattern.includes(':') ? pattern.replace(':', ' ') : `${pattern} *` },
      };
    case 'read':
      return { effect: 'read', subject: path };
    case 'write':
      return { effect: 'write', subject: path };
    case 'webfetch':
      return { effect: 'network', subject: { type: 'host', pattern } };
    case 'mcp':
      return {
        effect: 'mcp',
        subject: { type: 'wildcard', pattern: pattern.includes(':') ? pattern.replace(':', '/') : `${pattern}/*` },
      };
    default:
      return undefined;
  }
}
