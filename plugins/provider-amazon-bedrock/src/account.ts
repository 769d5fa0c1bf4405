import type { Environment } from '@troupejs/core';
import { catalogueOf, firstSet } from '@troupejs/kit/ai-sdk';

type Env = Environment['env'];

export const CREDENTIAL_ADVICE =
  'Run "aws sso login", or set AWS_PROFILE, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_BEARER_TOKEN_BEDROCK, for an account that may call this model.';

/** The prefix that keeps requests within a region's own area. */
const AREAS: readonly (readonly [RegExp, string])[] = [
  [/^us-gov-/, 'us-gov'],
  [/^(us|ca)-/, 'us'],
  [/^eu-/, 'eu'],
  [/^ap-northeast-[13]$/, 'jp'],
  [/^ap-southeast-[24]$/, 'au'],
];

export function regionIn(env: Env): string | undefined {
  return firstSet(env, 'AWS_REGION', 'AWS_DEFAULT_REGION');
}

export function addressIn(env: Env): string {
  return firstSet(env, 'AWS_ENDPOINT_URL_BEDROCK_RUNTIME') ?? `https://bedrock-runtime.${regionIn(env)}.amazonaws.com`;
}

export function missingIn(env: Env, { hasAddress }: { readonly hasAddress: boolean }): string | undefined {
  const region = regionIn(env);
  if (region === undefined) return hasAddress ? undefined : 'Set AWS_REGION to the region of your Bedrock account.';
  return /^[a-z]{2,4}(-[a-z]+)+-\d+$/.test(region)
    ? undefined
    : `AWS_REGION is "${region}". Set it to a region, such as us-east-1.`;
}

/** `claude-sonnet-4-5` is `eu.anthropic.claude-sonnet-4-5-20250929-v1:0` in a European region. */
export function profileFor(model: string, env: Env): string {
  const area = AREAS.find(([pattern]) => pattern.test(regionIn(env) ?? 'us-'))?.[1] ?? 'global';
  const plain = `anthropic.${model}`;
  const listed = Object.keys(catalogueOf('amazon-bedrock')).map((id) => id.replace(/^[a-z-]+\.(?=anthropic\.)/, ''));
  const full = listed.find((id) => id.startsWith(plain) && /^(-\d{8})?(-v\d+(:\d+)?)?$/.test(id.slice(plain.length)));
  return `${area}.${full ?? plain}`;
}
