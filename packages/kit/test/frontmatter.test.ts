import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parseFrontmatter } from '../src/frontmatter/index.ts';

const KEYS = {
  restricting: ['tools', 'disallowedTools', 'permission', 'maxTurns'],
  other: ['name', 'description', 'model', 'color'],
};
const parse = (text: string) => parseFrontmatter(text, KEYS);
const errorsIn = (text: string) => parse(text).problems.filter(({ severity }) => severity === 'error');

const CLEAN = '---\nname: scout\ntools: Read\n---\nLook around.\n';

describe('a file as people save it', () => {
  test.each([
    ['a byte-order mark', `\uFEFF${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['a heading and blank lines first', `\n# agents/scout.md\n\n${CLEAN}`],
    ['longer fences with spaces after them', CLEAN.replaceAll('---', '-----  ')],
    ['an indented block', CLEAN.replace(/^(?=.)/gm, '    ')],
    ['invisible characters around a key', CLEAN.replace('tools: ', '\u200Btools:\u00A0')],
    ['a full-width colon', CLEAN.replace('tools: ', 'tools：')],
    ['colour codes', CLEAN.replace('tools: Read', '\u001B[32mtools: Read\u001B[0m')],
    ['keys in capitals', CLEAN.replace('tools', 'Tools')],
  ])('with %s reads like the clean one', (_, text) => {
    expect(parse(text)).toMatchObject({
      data: { value: { name: 'scout', tools: 'Read' } },
      body: 'Look around.',
      problems: [],
    });
  });

  test('a colon in the description keeps the whole text and the limit, and suggests quotes', () => {
    expect(parse('---\ndescription: Checks style: tabs and quotes\ntools: Read\n---')).toMatchObject({
      data: { value: { description: 'Checks style: tabs and quotes', tools: 'Read' } },
      problems: [{ severity: 'warning', line: 2, message: expect.stringContaining('Put quotes') }],
    });
  });

  test('examples that spill over several lines stay in the description', () => {
    const description = 'Use it. Examples:\\n\n<example>\nuser: "Review this"\nassistant: On it: now\n</example>';
    const { data } = parse(`---\ndescription: ${description}\npermission:\n  edit: deny\n---`);
    expect(data.value).toEqual({ description, permission: { edit: 'deny' } });
    expect(data.children.get('permission').children.get('edit').line).toBe(8);
  });

  test('a limit with an equals sign, or no space after its colon, is still a limit', () => {
    expect(parse('---\ndescription: a\ntools = Read\nmaxTurns:3\n---').data.value).toEqual({
      description: 'a',
      tools: 'Read',
      maxTurns: 3,
    });
  });

  test('two rules in a document are not frontmatter', () => {
    expect(parse('# Title\n\n---\n\nSome: text: here\n\n---\n')).toMatchObject({
      problems: [],
      body: expect.stringMatching(/^# Title/),
    });
  });
});

describe('what is refused', () => {
  const aliases = Array.from(
    { length: 30 },
    (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`,
  ).join('\n');
  test.each([
    ['a limit given twice', 'tools: Read\ntools: Write', 'repeated-key'],
    ['a limit with an open bracket', 'tools: [Read\nname: a', 'unreadable-restriction'],
    ['a limit that is indented under text', 'description: a: b\n  tools: Read', 'unreadable-restriction'],
    ['a custom tag on a limit', 'tools: !!js/function "x"', 'unreadable-restriction'],
    ['nested aliases', `a0: &a0 [x, x]\n${aliases}`, 'unsafe-data'],
    ['an alias of itself', 'a: &a [*a]', 'unsafe-data'],
    ['a prototype key', '__proto__: { tools: Write }', 'unsafe-data'],
    ['more than 64 KiB', `description: ${'x'.repeat(65536)}`, 'unsafe-data'],
  ])('%s, within a second', (_, block, code) => {
    const started = performance.now();
    expect(errorsIn(`---\n${block}\n---`)).toMatchObject([{ code }]);
    expect(performance.now() - started).toBeLessThan(1000);
  });

  test.each([
    '---\nname: a\ntools: Read\n\nBody.',
    'name: a\ntools: Read\n---\nBody.',
    'Intro.\n---\ntools: Read\n---',
  ])('a limit whose fence is missing or misplaced: %j', (text) => {
    expect(errorsIn(text)).toMatchObject([{ code: 'missing-fence' }]);
  });
});

test('recovery keeps every restriction as written, or refuses the file', () => {
  const fragments = [
    ': ',
    ' #',
    '"',
    "'",
    '[',
    ']',
    '{',
    '}',
    '|',
    '>',
    '&a ',
    '*a',
    '!',
    '\\n',
    '\t',
    ' ',
    '- ',
    '? ',
    'word',
    'tools',
    '\n',
    '\n  ',
    '\nuser: ',
    '\n<example>',
    '\n...',
  ];
  const mess = fc.array(fc.constantFrom(...fragments), { maxLength: 8 }).map((parts) => parts.join(''));
  const prose = fc
    .tuple(fc.constantFrom('name', 'description', 'model', 'color', 'notes'), mess)
    .map(([key, text]) => ({ text: `${key}: ${text}` }));
  const limits = fc.subarray(
    [
      { key: 'tools', text: 'tools: Read, Bash(git log:*)', value: 'Read, Bash(git log:*)' },
      { key: 'disallowedTools', text: 'disallowedTools:\n  - Write\n  - Edit', value: ['Write', 'Edit'] },
      { key: 'permission', text: 'permission:\n  bash:\n    "*": deny', value: { bash: { '*': 'deny' } } },
      { key: 'maxTurns', text: 'maxTurns: 3', value: 3 },
    ],
    { minLength: 1 },
  );
  const files = fc
    .tuple(limits, fc.array(prose, { minLength: 1, maxLength: 3 }))
    .chain((parts) => fc.shuffledSubarray(parts.flat(), { minLength: parts.flat().length }));

  let recovered = 0;
  fc.assert(
    fc.property(files, fc.constantFrom('\n', '\r\n'), (fields, lineEnd) => {
      const { data, problems } = parse(
        `---\n${fields.map(({ text }) => text).join('\n')}\n---\nBody.`.replaceAll('\n', lineEnd),
      );
      if (problems.some(({ severity }) => severity === 'error')) return;
      if (problems.some(({ code }) => code === 'invalid-yaml')) recovered++;
      for (const { key, value } of fields.filter((field) => field.key)) expect(data?.value[key]).toEqual(value);
    }),
    { seed: 20, numRuns: 2000 },
  );
  expect(recovered).toBeGreaterThan(1000);
});
