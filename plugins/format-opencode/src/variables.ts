import { dirname } from 'node:path';
import { messageOf } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import type { Field, FormatReader } from '@troupejs/kit/formats';

const REFERENCE = /\{(env|file):([^{}]+)\}/g;

/** A part of a configuration file with its references replaced. A fault in it stays its own. */
export function expanded(field: Field, reader: FormatReader): Field {
  const part = field.apart();
  const mayRead = (name: string): boolean =>
    reader.trusts(part.place, `put the variable ${name} into "${part.trail.join('.')}"`);
  return part.rewritten((text) => expand(text, part, reader, mayRead));
}

/** Replaces `{env:NAME}` and `{file:path}`. One that cannot be replaced fails `field`. */
export function expand(
  text: string,
  field: Field,
  reader: FormatReader,
  mayRead: (variable: string) => boolean = () => true,
): string {
  const { env, home } = reader.environment;
  return text.replace(REFERENCE, (written, kind: string, target: string) => {
    if (kind === 'env') {
      if (mayRead(target)) return (Object.hasOwn(env, target) && env[target]) || '';
      field.fail('needs-trust', `A project may use ${written} only once you approve that. Run "troupe trust".`);
      return written;
    }
    const path = resolvePath(target.trim(), dirname(field.place.path), home);
    try {
      const content = reader.text({ path, scope: field.place.scope });
      if (content !== undefined) return content.replaceAll('\r\n', '\n').trim();
      field.fail('unreadable-file', `bad file reference: "${written}" ${path} does not exist. Correct the path.`);
    } catch (error) {
      field.fail('unreadable-file', `bad file reference: "${written}" ${messageOf(error)}`);
    }
    return written;
  });
}
