import type { Plugin } from '@troupejs/core';

/** Every first-party plugin that the runner does not bring itself. */
export const PLUGINS: readonly Plugin[] = [
  // Formats

  // Providers. With no configuration, the first one with a key is used.

  // Bridges
];
