import type { Plugin } from '@troupejs/core';
import sandbox from '@troupejs/sandbox';
import providerAnthropic from '@troupejs/provider-anthropic';
import providerCompatible from '@troupejs/provider-compatible';
import providerGoogle from '@troupejs/provider-google';
import providerOpenai from '@troupejs/provider-openai';
import formatClaude from '@troupejs/format-claude';

/** Every first-party plugin that the runner does not bring itself. */
export const PLUGINS: readonly Plugin[] = [
  // Formats
  formatClaude,

  // Providers. With no configuration, the first one with a key is used.
  providerAnthropic,
  providerOpenai,
  providerGoogle,
  providerCompatible,

  // Bridges
  sandbox,
];
