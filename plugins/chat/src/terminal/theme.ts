import { styleText } from 'node:util';
import type { AgentDefinition, Services } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { oneLine, plainText, revealed } from '@troupejs/kit/text';
import colorString from 'color-string';

// prettier-ignore
const STYLES = [
  'bold', 'dim', 'italic', 'underline', 'strikethrough', 'inverse', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan',
] as const;
export type Style = (typeof STYLES)[number];
export type Painter = (text: string) => string;

/** How text reaches the screen. Whatever is not Troupe's own passes `plain`, `line`, `path` or `exact` first. */
export interface Theme extends Readonly<Record<Style, Painter>> {
  plain(text: string): string;
  line(text: string, width?: number): string;
  path(path: string): string;
  /** With nothing removed, and what would be invisible spelled out. */
  exact(text: string): string;
  agent(agent: Pick<AgentDefinition, 'id' | 'color'>): Painter;
}

/** These come from the terminal's own palette, which suits its background. */
// prettier-ignore
const NAMED: Readonly<Record<string, Style>> = {
  red: 'red', green: 'green', yellow: 'yellow', blue: 'blue', purple: 'magenta', cyan: 'cyan',
  error: 'red', success: 'green', warning: 'yellow', info: 'cyan',
  primary: 'cyan', secondary: 'blue', accent: 'magenta',
};
const UNCHOSEN: readonly Style[] = ['cyan', 'magenta', 'green', 'blue', 'yellow'];

export function createTheme(services: Services): Theme {
  const { NO_COLOR, COLORTERM = '' } = services.environment.env;
  const painterOf = (style: Style): Painter => {
    const [open = '', close = ''] = NO_COLOR ? [] : styleText(style, ' ', { validateStream: false }).split(' ');
    return (text) => open + text + close;
  };
  const styles = Object.fromEntries(STYLES.map((style) => [style, painterOf(style)])) as Record<Style, Painter>;
  const plain = (text: string): string => maskSecrets(services, plainText(text));
  const exact = (text: string): string => revealed(maskSecrets(services, text));
  return {
    ...styles,
    plain,
    exact,
    line: (text, width = 300) => oneLine(plain(text.slice(0, width * 8)), width),
    path: (path) => exact(displayPath(path, services.environment)).replaceAll('\n', '\\n'),
    agent({ id, color = '' }) {
      const named = Object.hasOwn(NAMED, color.toLowerCase()) ? NAMED[color.toLowerCase()] : undefined;
      const rgb = named || NO_COLOR ? undefined : colorString.get.rgb(color.toLowerCase())?.slice(0, 3);
      if (!rgb) return styles[named ?? UNCHOSEN[sumOf(id) % UNCHOSEN.length] ?? 'cyan'];
      const nearest = 16 + rgb.reduce((index, level) => index * 6 + Math.round(level / 51), 0);
      const code = /truecolor|24bit/.test(COLORTERM) ? `2;${rgb.join(';')}` : `5;${nearest}`;
      return (text) => `\x1b[38;${code}m${text}\x1b[39m`;
    },
  };
}

function sumOf(text: string): number {
  return Buffer.from(text).reduce((sum, byte) => sum + byte, 0);
}
