import { plainText } from '@troupejs/kit/text';

export interface TestCase {
  readonly name: string;
  readonly path: string;
  readonly seconds: number;
  /** Why it failed. */
  readonly difference?: string;
  /** Why it was not run. */
  readonly skipped?: string;
}

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

/** The lines of one suite. */
export function junitSuite(
  title: string,
  cases: readonly TestCase[],
  properties: Readonly<Record<string, string | number>> = {},
): string[] {
  const facts = Object.entries(properties).map(
    ([name, value]) => `    <property name="${name}" value="${escape(String(value))}"/>`,
  );
  const failures = cases.filter(({ difference }) => difference !== undefined).length;
  return [
    `<testsuite name="${escape(title)}" tests="${cases.length}" failures="${failures}">`,
    ...(facts.length > 0 ? ['  <properties>', ...facts, '  </properties>'] : []),
    ...cases.map(({ name, path, seconds, difference, skipped }) => {
      const body = element('failure', difference) + element('skipped', skipped);
      return `  <testcase name="${escape(name)}" classname="${escape(path)}" time="${seconds}">${body}</testcase>`;
    }),
    '</testsuite>',
  ];
}

function element(name: string, message: string | undefined): string {
  return message === undefined ? '' : `<${name} message="${escape(message)}"/>`;
}

function escape(text: string): string {
  return (
    plainText(text)
      .toWellFormed()
      // XML has no way to hold these two, not even escaped.
      .replace(/[\ufffe\uffff]/g, '\ufffd')
      .replace(/[<>&"\n]/g, (character) => `&#${character.charCodeAt(0)};`)
  );
}
