import type { Environment } from '@troupejs/core';
import { firstSet } from '@troupejs/kit/ai-sdk';

type Env = Environment['env'];

export const CREDENTIAL_ADVICE =
  'Run "gcloud auth application-default login", or set GOOGLE_APPLICATION_CREDENTIALS, for an account that may use Vertex AI in this project.';

/** Where one publisher's models are used, and the variables that say so. */
export class Account {
  constructor(
    readonly publisher: 'google' | 'anthropic',
    private readonly projectVariables: readonly string[],
    readonly locationVariables: readonly string[],
  ) {}

  project(env: Env): string | undefined {
    return firstSet(env, ...this.projectVariables);
  }

  location(env: Env): string {
    return firstSet(env, ...this.locationVariables) ?? 'global';
  }

  address(env: Env): string {
    const location = this.location(env);
    if (location === 'global') return 'https://aiplatform.googleapis.com/v1';
    const isArea = !location.includes('-');
    return `https://${isArea ? `aiplatform.${location}.rep` : `${location}-aiplatform`}.googleapis.com/v1`;
  }

  missing(env: Env, hasKey: boolean): string | undefined {
    const location = this.location(env);
    if (!/^(global|us|eu|[a-z]+-[a-z]+\d+)$/.test(location)) {
      return `${this.locationVariables[0]} is "${location}". Set it to a location, such as us-east5 or global.`;
    }
    // A key stands for its project.
    return this.project(env) || hasKey ? undefined : `Set ${this.projectVariables[0]} to your Google Cloud project.`;
  }
}

const PROJECT = ['GOOGLE_VERTEX_PROJECT', 'GOOGLE_CLOUD_PROJECT', 'GCLOUD_PROJECT'];
const LOCATION = ['GOOGLE_VERTEX_LOCATION', 'GOOGLE_CLOUD_LOCATION'];

export const GEMINI = new Account('google', PROJECT, LOCATION);
export const CLAUDE = new Account(
  'anthropic',
  ['ANTHROPIC_VERTEX_PROJECT_ID', ...PROJECT],
  ['CLOUD_ML_REGION', ...LOCATION],
);
