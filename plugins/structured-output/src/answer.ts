import { messageOf, type JsonSchema } from '@troupejs/core';
import { compile } from './schema.ts';

export type Answer = { readonly output: unknown } | { readonly problem: string };

const FENCED = /^```(?:json)?[ \t]*\r?\n(.*?)^```/gims;

/** The whole text or, since models like to add one, what stands in its only code fence. */
export function readAnswer(text: string, schema: JsonSchema): Answer {
  const [fence, another] = text.matchAll(FENCED);
  let output: unknown;
  try {
    output = JSON.parse(fence?.[1] === undefined || another ? text : fence[1]);
  } catch (error) {
    return { problem: `It is not JSON: ${messageOf(error)}.` };
  }
  const problem = compile(schema).findMismatch(output);
  return problem === undefined ? { output } : { problem };
}
