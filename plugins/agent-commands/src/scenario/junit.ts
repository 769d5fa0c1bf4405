import { plainText } from '@troupejs/kit/text';

export interface Result {
  readonly name: string;
  readonly path: string;
  readonly passed: boolean;
  readonly difference?: string;
  readonly seconds: number;
}

export function asJUnit(results: readonly Result[]): string {
  const escape = (text: string): string =>
    plainText(text)
      .toWellFormed()
      // XML has no way to hold these two, not even escaped.
      .replace(/[\ufffe\uffff]/g, '\ufffd')
      .replace(/[<>&"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const cases = results.map(({ name, path, difference, seconds }) => {
    const failure = difference === undefined ? '' : `<failure message="${escape(difference)}"/>`;
    return `  <testcase name="${escape(name)}" classname="${escape(path)}" time="${seconds}">${failure}</testcase>`;
  });
  const failures = results.filter(({ passed }) => !passed).length;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuite name="troupe agent test" tests="${results.length}" failures="${failures}">`,
    ...cases,
    '</testsuite>',
  ].join('\n');
}
