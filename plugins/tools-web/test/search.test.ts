import { expect, test } from '@jest/globals';
import { webSearchSlot } from '@troupejs/kit/contracts';
import { testPlugin } from '@troupejs/testing';
import web from '@troupejs/tools-web';
import { serve, use } from './support.ts';

const env = { BRAVE_API_KEY: 'made-up-brave', TAVILY_API_KEY: 'made-up-tavily' };
const hit = { title: 'Guide', url: 'https://docs.test/a', content: 'How & why' };
const SHOWN = 'Guide\nhttps://docs.test/a\nHow & why';

async function searchWith(search: string, reply: object, status = 200, input: object = {}) {
  const server = await serve((_, response) => response.writeHead(status).end(JSON.stringify(reply)));
  const plugins = [[web, { search, searchUrl: server.url }] as const];
  const { text } = await use('web_search', { query: 'a&b c', ...input }, { plugins, env });
  return { text, ...server.requests[0] };
}

const provider = (serves: boolean) =>
  testPlugin('provider', (host) => {
    host.add(webSearchSlot, () => ({
      name: 'own',
      serves: () => serves,
      search: async ({ query }) => `own: ${query}`,
    }));
  });

test('Brave gets its key in a header, and its excerpts lose their markup', async () => {
  const reply = {
    web: { results: [{ title: hit.title, url: hit.url, description: '<strong>How</strong> &amp; why' }] },
  };
  expect(await searchWith('brave', reply)).toMatchObject({
    text: SHOWN,
    url: '/res/v1/web/search?q=a%26b+c&count=10',
    headers: { 'x-subscription-token': env.BRAVE_API_KEY },
  });
});

test('Tavily gets the query and the domains as JSON', async () => {
  expect(await searchWith('tavily', { results: [hit] }, 200, { allowed_domains: ['docs.test'] })).toMatchObject({
    text: SHOWN,
    url: '/search',
    headers: { authorization: `Bearer ${env.TAVILY_API_KEY}` },
    body: '{"query":"a&b c","max_results":10,"include_domains":["docs.test"]}',
  });
});

test('SearXNG gets no key, and results from other domains are dropped', async () => {
  const results = [hit, { url: 'https://notdocs.test/' }, { url: 'https://old.docs.test/' }];
  const domains = { allowed_domains: ['docs.test'], blocked_domains: ['old.docs.test'] };
  const { text, ...request } = await searchWith('searxng', { results }, 200, domains);
  expect(text).toBe(SHOWN);
  expect(JSON.stringify(request)).not.toContain('made-up');
});

test.each([
  ['brave', {}, 200, 'No results.'],
  ['tavily', {}, 401, 'Check TAVILY_API_KEY.'],
  ['tavily', { echo: env.TAVILY_API_KEY }, 500, '500. {"echo":"[secret]"}'],
  ['tavily', { other: 'shape' }, 200, 'The search through tavily failed'],
  ['searxng', {}, 403, 'Add "json"'],
  ['searxng', { results: [], unresponsive_engines: [['one', 'timeout']] }, 200, 'its engines failed: one,timeout'],
])('%s answering %j with %i', async (service, reply, status, expected) => {
  expect((await searchWith(service, reply, status)).text).toContain(expected);
});

test("a service that the user set up comes first, then the search of the run's own provider", async () => {
  const { url } = await serve((_, response) => response.end(JSON.stringify({ results: [hit] })));
  const plugins = [web, provider(true)];
  expect((await use('web_search', { query: 'a' }, { plugins, env: { SEARXNG_URL: `${url}/` } })).text).toBe(SHOWN);
  expect((await use('web_search', { query: 'a' }, { plugins })).text).toBe('own: a');
});

test('with no back end, the result says how to get one', async () => {
  const { text } = await use('web_search', { query: 'a' }, { plugins: [web, provider(false)] });
  expect(text).toMatch(/SEARXNG_URL.*BRAVE_API_KEY.*TAVILY_API_KEY.*its own search/);
  const chosen = await use('web_search', { query: 'a' }, { plugins: [[web, { search: 'brave' }], provider(true)] });
  expect(chosen.text).toMatch(/Tell the user to set BRAVE_API_KEY.$/);
});
