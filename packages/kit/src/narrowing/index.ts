export { asText, narrowList, type ListSpelling } from './list.ts';
export { alsoNeeding, unneededNames } from './needs.ts';
