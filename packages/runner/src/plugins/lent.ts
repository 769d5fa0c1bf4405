import * as core from '@troupejs/core';
import * as aiSdk from '@troupejs/kit/ai-sdk';
import * as commands from '@troupejs/kit/commands';
import * as contracts from '@troupejs/kit/contracts';
import * as files from '@troupejs/kit/files';
import * as formats from '@troupejs/kit/formats';
import * as hooks from '@troupejs/kit/hooks';
import * as models from '@troupejs/kit/models';
import * as powers from '@troupejs/kit/powers';
import * as processes from '@troupejs/kit/process';
import * as text from '@troupejs/kit/text';
import * as tools from '@troupejs/kit/tools';

/** What a bundled plugin gets from the runner. The build gives it a copy of any other part of the kit. */
export const LENT: Readonly<Record<string, unknown>> = {
  '@troupejs/core': core,
  '@troupejs/kit/ai-sdk': aiSdk,
  '@troupejs/kit/commands': commands,
  '@troupejs/kit/contracts': contracts,
  '@troupejs/kit/files': files,
  '@troupejs/kit/formats': formats,
  '@troupejs/kit/hooks': hooks,
  '@troupejs/kit/models': models,
  '@troupejs/kit/powers': powers,
  '@troupejs/kit/process': processes,
  '@troupejs/kit/text': text,
  '@troupejs/kit/tools': tools,
};
