import { test } from '@jest/globals';

/** For a test of what only Linux has. */
export const onLinux = process.platform === 'linux' ? test : test.skip;
