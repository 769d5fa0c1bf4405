export { parseJson, type ParsedJson } from './parse.ts';
export { setInJson } from './set.ts';
