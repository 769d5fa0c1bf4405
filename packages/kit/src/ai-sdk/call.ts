import type { JSONObject } from '@ai-sdk/provider';
import type { ModelRequest } from '@troupejs/core';
import { clampEffort, isEffortChosen } from './facts.ts';
import type { Omissions } from './omissions.ts';
import { toPrompt } from './prompt.ts';
import type { Call, CallOptions, ModelFacts } from './protocol.ts';
import type { Service } from './service.ts';
import { toFunctionTools } from './tool-schema.ts';
import { searchOf } from './web-search.ts';

interface Attempt {
  readonly service: Service;
  readonly omissions: Omissions;
  readonly fetch: typeof fetch;
  readonly warn: (message: string) => void;
}

/** A request in the terms that a protocol takes. */
export async function prepareCall(request: ModelRequest, attempt: Attempt): Promise<Call> {
  const { service, omissions, fetch, warn } = attempt;
  const { id } = request.model;
  const facts = service.models.factsOf(id);
  const { apiKey = '', token } = await service.keys.credentials(request.signal);
  const call: Call = {
    request,
    id,
    connection: { apiKey, baseURL: service.baseUrl, headers: { ...service.headers }, fetch },
    keyVariable: service.keys.variable,
    token,
    env: service.env,
    switches: service.settings.options ?? {},
    facts,
    effort: effortFor(request, facts, attempt),
    options: optionsFor(request, facts, attempt),
    refused: (feature) => omissions.refusedUpTo(feature) > 0,
    warn,
    keepSecret: (value) => void service.found.add(value),
    passOn: (changes) => service.spoken.connect({ ...call, ...changes }),
  };
  return call;
}

function effortFor({ effort: wanted, model }: ModelRequest, facts: ModelFacts, attempt: Attempt): string | undefined {
  if (!isEffortChosen(wanted)) return undefined;
  const effort = clampEffort(wanted, facts.efforts);
  const instead = effort
    ? `"${effort}" is used`
    : `List its levels under "providers.${attempt.service.name}.models.${model.id}.efforts"`;
  if (effort !== wanted) attempt.warn(`the effort "${wanted}" is not one that it is known to take. ${instead}.`);
  return effort;
}

function optionsFor(request: ModelRequest, facts: ModelFacts, { service, omissions, warn }: Attempt): CallOptions {
  const { spoken } = service;
  const prompt = toPrompt(request, {
    imagesInResults: spoken.imagesInResults ?? false,
    replayFrom: omissions.refusedUpTo('replay'),
  });
  const common = { prompt, maxOutputTokens: facts.maxOutput, ...request.sampling };
  const query = searchOf(request);
  const search = query && spoken.searchTool?.(query);
  if (search) return { ...common, tools: [{ type: 'provider', name: 'web_search', ...search }] };
  const own = { ...request.options } as JSONObject;
  for (const name of spoken.reservedOptions?.filter((each) => each in own) ?? []) {
    warn(`an agent may not set the model option "${name}". It is ignored.`);
    delete own[name];
  }
  const providerOptions = { [spoken.name]: own };
  if (request.tools.length === 0) return { ...common, providerOptions };
  const toolChoice = request.textOnly ? { type: 'none' as const } : undefined;
  return { ...common, providerOptions, tools: toFunctionTools(request.tools), toolChoice };
}
