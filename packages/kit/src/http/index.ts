export { createFetch, type Fetch, type FetchOptions } from './fetch.ts';
export { proxyAgents } from './proxy.ts';
