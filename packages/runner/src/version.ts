import { createRequire } from 'node:module';

/** Both `dist` and the bundle lie one folder below their package's manifest. */
export const VERSION: string = createRequire(import.meta.url)('../package.json').version;
