export { createFetch, type Fetch, type FetchOptions } from './fetch.ts';
