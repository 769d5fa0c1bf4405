import { instanceCachingFactory, type DependencyContainer } from 'tsyringe';
import { slots, type Environment, type Host, type Services, type Slot } from './contract/index.ts';
import { TroupeError } from './errors.ts';

/** The slots of one container: the runtime's, a conversation's or a run's. */
export class Registry implements Services, Host {
  readonly slots = slots;
  private readonly kept = new Map<symbol, unknown>();

  constructor(
    readonly container: DependencyContainer,
    readonly environment: Environment,
    private readonly parent?: Registry,
  ) {
    container.registerInstance(Registry, this);
  }

  add<T>(slot: Slot<T>, factory: (services: Services) => T): void {
    this.container.register(slot.token, { useFactory: instanceCachingFactory(() => factory(this)) });
  }

  // Left to tsyringe, a child's registration would hide its parent's, and one added gate would drop all the others.
  all<T>(slot: Slot<T>): readonly T[] {
    const inherited = this.parent?.all(slot) ?? [];
    if (!this.container.isRegistered(slot.token)) return inherited;
    return inherited.concat(this.container.resolveAll<T>(slot.token));
  }

  find<T>(slot: Slot<T>): T | undefined {
    return this.all(slot).at(-1);
  }

  get<T>(slot: Slot<T>): T {
    const found = this.find(slot);
    if (found !== undefined) return found;
    throw new TroupeError('empty-slot', `No plugin fills the slot "${slot.name}". Add one that does.`);
  }

  /** Unlike what `add` adds, this belongs to one container, and its children have their own. */
  state<T>(slot: Slot<T>, create: () => T): T {
    if (!this.kept.has(slot.token)) this.kept.set(slot.token, create());
    return this.kept.get(slot.token) as T;
  }

  child(): Registry {
    return new Registry(this.container.createChildContainer(), this.environment, this);
  }
}
