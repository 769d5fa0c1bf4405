import { TroupeError } from '@troupejs/core';
import type { AgentDefinition, Model, ModelChooser, Run, RunOptions, Services } from '@troupejs/core';
import { providerDirectorySlot } from '../contracts/index.ts';
import { displayPath } from '../files/index.ts';
import { ModelLookup, modelOf } from './lookup.ts';
import { undecorated } from './spelling.ts';
import { standInsFor } from './stand-in.ts';

/** Chooses through the user's alias table first, then through each provider's own names. */
export class AliasChooser implements ModelChooser {
  /** The models that a service has said it does not have. */
  private readonly absent = new Set<string>();

  constructor(private readonly services: Services) {}

  forAgent(agent: AgentDefinition, options: RunOptions, parent?: Run): Model {
    const top = parent?.root.request ?? options;
    if (parent && top.onlyModel) return parent.model;
    const name = options.model ?? agent.model ?? 'inherit';
    if (name === 'inherit' && parent) return parent.model;
    const lookup = this.lookupFor(top.model, agent.source.format);
    const isUsersChoice = options.model !== undefined || ['inherit', 'default'].includes(name);
    return isUsersChoice ? this.findExactly(name, top.model, lookup) : this.findNearest(name, agent, lookup, parent);
  }

  /** Sizes and aliases resolve on the provider of `selected`, else on that of the configured model. */
  find(name: string, selected?: string): Model {
    return this.findExactly(name, selected, this.lookupFor(selected));
  }

  private lookupFor(selected: string | undefined, format?: string): ModelLookup {
    const providers = this.services.get(providerDirectorySlot).providers(format);
    return new ModelLookup(providers, this.services.environment.settings, selected);
  }

  private findExactly(name: string, selected: string | undefined, lookup: ModelLookup): Model {
    const configured = this.services.environment.settings.model;
    const wanted = name === 'default' ? (configured ?? selected) : name === 'inherit' ? (selected ?? configured) : name;
    return ready(wanted === undefined ? lookup.findDefault() : lookup.find(wanted, 'user'), wanted, lookup);
  }

  /** The model that an agent's file names or, when that cannot be served, the nearest that can. */
  private findNearest(name: string, agent: AgentDefinition, lookup: ModelLookup, parent?: Run): Model {
    const { environment } = this.services;
    const file = agent.origins?.model?.path ?? agent.source.path;
    const writtenIn = file ? displayPath(file, environment) : agent.id;
    const found = lookup.find(name, 'agent');
    if (lookup.isAliased(name)) return ready(found, name, lookup, writtenIn);
    const meant = found && pinned(found, agent.pinnedModels?.[undecorated(name).toLowerCase()]);
    if (environment.settings.modelFallback === false) return ready(meant, name, lookup, writtenIn);

    const nearest = (): Model | undefined => {
      const why = this.objectionTo(meant);
      const candidates = why === undefined ? [meant] : standInsFor(name, meant, lookup, parent?.model);
      const model = candidates.find((each) => this.objectionTo(each) === undefined);
      if (!model) return undefined;
      const notice = `${writtenIn} names the model "${name}", but ${why}. It runs on ${model.name} instead. To choose another, ${mappingAdvice(name)}`;
      const replace = (): Model | undefined => {
        this.absent.add(model.name);
        return nearest();
      };
      return { ...model, replace, insteadOf: why === undefined ? undefined : { name, notice } };
    };
    const model = nearest();
    if (model) return model;
    // A gateway that would stand in, and only waits, is the cause to name. Asking for a vendor's key would lead round it.
    const home = lookup.chosen ?? lookup.findDefault();
    const isHeldUp = home && lookup.providers.binding.has(home.provider) && home.provider.missing?.() !== undefined;
    return ready(isHeldUp ? home : meant, name, lookup, writtenIn);
  }

  private objectionTo(model: Model | undefined): string | undefined {
    if (!model) return 'no provider here serves it';
    const { provider, id, name } = model;
    if (provider.missing?.() !== undefined) return `${provider.name} is not set up`;
    if (this.absent.has(name)) return `${provider.name} has no such model`;
    return provider.hasRetired?.(id) ? `${provider.name} no longer serves it` : undefined;
  }
}

function pinned(model: Model, pin: string | undefined): Model {
  const { provider, id } = model;
  const holds = pin?.startsWith(`${provider.name}/`) && !provider.owns?.(id);
  if (!pin || !holds) return model;
  const fixed = pin.slice(provider.name.length + 1);
  return modelOf(provider, provider.resolve?.(fixed) ?? fixed);
}

function ready(model: Model | undefined, name: string | undefined, lookup: ModelLookup, writtenIn?: string): Model {
  if (!model) throw unserved(name, lookup, writtenIn);
  const missing = model.provider.missing?.();
  if (missing === undefined) return model;
  const isGateway = model.provider.standing === 'gateway';
  const remap = name && writtenIn && !isGateway ? ` ${writtenIn} names "${name}"; ${mappingAdvice(name)}` : '';
  throw new TroupeError('provider-not-ready', `Cannot use ${model.name}. ${missing}${remap}`);
}

function unserved(name: string | undefined, lookup: ModelLookup, writtenIn: string | undefined): TroupeError {
  if (name === undefined || (!name.includes('/') && !lookup.chosen && !lookup.findDefault())) {
    const defaults = lookup.all.filter((provider) => !provider.onlyByName && provider.resolve?.('medium'));
    const steps = defaults.flatMap((provider) => provider.missing?.() ?? []);
    const advice = [...steps, 'Choose any model with --model PROVIDER/ID, or with "model" in the configuration.'];
    return new TroupeError('no-model', `No model is configured. Do one of these:\n- ${advice.join('\n- ')}`);
  }
  const known = [...lookup.providers.byName.keys()].join(', ');
  const subject = writtenIn ? `"${name}", which ${writtenIn} names` : `"${name}"`;
  const message = `No configured provider serves the model ${subject}. Use PROVIDER/ID (${known}), or ${mappingAdvice(name)}`;
  return new TroupeError('unknown-model', message);
}

function mappingAdvice(name: string): string {
  return `map it in the configuration: "models": { ${JSON.stringify(name)}: "PROVIDER/ID" }`;
}
