import type { Plugin } from '@troupejs/core';
import acp from '@troupejs/acp';
import sandbox from '@troupejs/sandbox';
import formatClaude from '@troupejs/format-claude';
import formatCodex from '@troupejs/format-codex';
import formatCopilot from '@troupejs/format-copilot';
import formatCursor from '@troupejs/format-cursor';
import formatFirebender from '@troupejs/format-firebender';
import formatFx from '@troupejs/format-fx';
import formatGemini from '@troupejs/format-gemini';
import formatKiro from '@troupejs/format-kiro';
import formatOpencode from '@troupejs/format-opencode';
import mcp from '@troupejs/mcp';
import mcpServe from '@troupejs/mcp-serve';
import providerAmazonBedrock from '@troupejs/provider-amazon-bedrock';
import providerAnthropic from '@troupejs/provider-anthropic';
import providerAzure from '@troupejs/provider-azure';
import providerCompatible from '@troupejs/provider-compatible';
import providerGoogle from '@troupejs/provider-google';
import providerGoogleVertex from '@troupejs/provider-google-vertex';
import providerOpenai from '@troupejs/provider-openai';
import structuredOutput from '@troupejs/structured-output';
import telemetry from '@troupejs/telemetry';
import tighten from '@troupejs/tighten';

/** Every first-party plugin that the runner does not bring itself. */
export const PLUGINS: readonly Plugin[] = [
  // Formats
  formatOpencode,
  formatClaude,
  formatFirebender,
  formatFx,
  formatCodex,
  formatGemini,
  formatCopilot,
  formatCursor,
  formatKiro,

  // Providers. With no configuration, the first one with a key is used.
  providerAnthropic,
  providerOpenai,
  providerGoogle,
  providerAmazonBedrock,
  providerGoogleVertex,
  providerAzure,
  providerCompatible,

  // Bridges
  mcp,
  sandbox,
  acp,
  mcpServe,

  // Unattended runs
  structuredOutput,
  telemetry,
  tighten,
];
