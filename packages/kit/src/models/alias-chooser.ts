import { matchesWildcard, slots, TroupeError } from '@troupejs/core';
import type { AgentDefinition, Model, ModelChooser, Provider, Run, RunOptions, Services } from '@troupejs/core';
import { sizeOf } from './sizes.ts';

/** Chooses through the user's alias table first, then through each provider's own names. */
export class AliasChooser implements ModelChooser {
  constructor(private readonly services: Services) {}

  forAgent(agent: AgentDefinition, options: RunOptions, parent?: Run): Model {
    const top = parent?.root.request ?? options;
    if (parent && top.onlyModel) return parent.model;
    const name = options.model ?? agent.model ?? 'inherit';
    if (name === 'inherit' && parent) return parent.model;
    return this.find(name, top.model, options.model === undefined ? agent.source.path : undefined);
  }

  /** Sizes and aliases resolve on the provider of `selected`, else on that of the configured model. */
  find(name: string, selected?: string, writtenIn?: string): Model {
    const configured = this.services.environment.settings.model;
    const wanted = name === 'default' ? (configured ?? selected) : name === 'inherit' ? (selected ?? configured) : name;
    const chosen = [selected, configured].flatMap((each) => (each && this.lookUp(each)) || []);
    const model = this.lookUp(wanted ?? 'medium', chosen[0]);
    if (!model) throw this.unserved(wanted, writtenIn);
    const missing = model.provider.missing?.();
    if (missing === undefined) return model;
    const remap = writtenIn ? ` ${writtenIn} names "${name}"; ${mappingAdvice(name)}` : '';
    throw new TroupeError('provider-not-ready', `Cannot use ${model.name}. ${missing}${remap}`);
  }

  private lookUp(written: string, home?: Model): Model | undefined {
    const name = this.applyAliases(written);
    const providers = this.services.all(slots.provider);
    const named = providers.findLast((provider) => name.startsWith(`${provider.name}/`));
    if (named) {
      const id = name.slice(named.name.length + 1);
      return id ? modelOf(named, named.resolve?.(id) ?? id) : undefined;
    }
    const atHome = home?.provider.resolve?.(name, home.id);
    if (home && atHome) return modelOf(home.provider, atHome);
    for (const provider of providers) {
      const id = provider.missing?.() === undefined && provider.resolve?.(name);
      if (id) return modelOf(provider, id);
    }
    // An id that only a provider without a key knows: naming that provider lets the error say which key to set.
    const owner = sizeOf(name) ? undefined : providers.find((provider) => provider.resolve?.(name));
    return owner && modelOf(owner, owner.resolve?.(name) ?? name);
  }

  private applyAliases(name: string, seen: readonly string[] = []): string {
    const table = Object.entries(this.services.environment.settings.models ?? {});
    const unused = table.filter(([key]) => !seen.includes(key));
    const lower = name.toLowerCase();
    const entry =
      unused.find(([key]) => key.toLowerCase() === lower) ??
      unused.find(([key]) => matchesWildcard(key.toLowerCase(), lower));
    return entry ? this.applyAliases(entry[1], [...seen, entry[0]]) : name;
  }

  private unserved(name: string | undefined, writtenIn: string | undefined): TroupeError {
    const providers = this.services.all(slots.provider);
    if (name === undefined || (!name.includes('/') && !this.isConfigured())) {
      const steps = providers.flatMap((provider) => (provider.resolve?.('medium') && provider.missing?.()) || []);
      const advice = [...steps, 'Choose any model with --model PROVIDER/ID, or with "model" in the configuration.'];
      return new TroupeError('no-model', `No model is configured. Do one of these:\n- ${advice.join('\n- ')}`);
    }
    const known = providers.map((provider) => provider.name).join(', ');
    const subject = writtenIn ? `"${name}", which ${writtenIn} names` : `"${name}"`;
    const message = `No configured provider serves the model ${subject}. Use PROVIDER/ID (${known}), or ${mappingAdvice(name)}`;
    return new TroupeError('unknown-model', message);
  }

  private isConfigured(): boolean {
    return this.services.environment.settings.model !== undefined || this.lookUp('medium') !== undefined;
  }
}

function modelOf(provider: Provider, id: string): Model {
  return { provider, id, name: `${provider.name}/${id}` };
}

function mappingAdvice(name: string): string {
  return `map it in the configuration: "models": { ${JSON.stringify(name)}: "PROVIDER/ID" }`;
}
