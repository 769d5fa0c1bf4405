import { createRequire } from 'node:module';

/** `dist`, `lib` and `bundle` each lie one folder below their package's manifest. */
export const VERSION: string = createRequire(import.meta.url)('../package.json').version;
