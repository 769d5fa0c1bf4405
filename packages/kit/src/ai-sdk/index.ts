export { cataloguedEndpoint, catalogueOf } from './catalogue.ts';
export { firstSet, isSwitchedOn, noCredentials, unpackForCloud } from './cloud.ts';
export { usd } from './facts.ts';
export { providerPlugin } from './plugin.ts';
export type * from './protocol.ts';
