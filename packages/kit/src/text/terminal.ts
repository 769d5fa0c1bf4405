import { stripVTControlCharacters } from 'node:util';

const CONTROL = /[^\P{Cc}\n\t]/gu;
/** Most text is like this, and needs none of the slower cleaning. */
const PLAIN_LINE = /^[!-~]+(?: [!-~]+)*$/;
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|[^\P{Zs} ]/gu;

/** Text from a model, tool or file, made harmless to a terminal. Safe on any piece of a stream, too. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROL, '');
}

/** For what the user must judge exactly: nothing is removed, and what would be invisible is spelled out. */
export function revealed(text: string): string {
  return text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** The text on one line, cut to `width` characters. */
export function oneLine(text: string, width = 100): string {
  if (text.length <= Math.min(width * 4, 4000) && PLAIN_LINE.test(text))
    return text.length > width ? `${text.slice(0, width - 1)}…` : text;
  const characters = Array.from(
    plainText(text.slice(0, width * 4))
      .replace(/\s+/g, ' ')
      .trim(),
  );
  return characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : characters.join('');
}

/** JSON with the same value, in which the controls and line separators that `JSON.stringify` lets through are escaped too. */
export function safeJson(value: unknown, indent?: number): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028\u2029]/g, escape);
}
