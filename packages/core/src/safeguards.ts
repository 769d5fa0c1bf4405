import { slots, type Run, type Services } from './contract/index.ts';
import { TroupeError } from './errors.ts';

/** Whether some middleware or gate says that it enforces a safeguard. */
export function isHonoured(need: string, services: Services): boolean {
  const enforcers = [...services.all(slots.middleware), ...services.all(slots.gate)];
  return enforcers.some(({ honours }) => honours?.includes(need));
}

export function requireSafeguards({ agent, services }: Run): void {
  const missing = agent.requires?.find((need) => !isHonoured(need, services));
  if (missing === undefined) return;
  const cause = `${agent.id} must not run without "${missing}", which no installed plugin provides.`;
  const step = `Install one, or take it out of ${agent.source.path ?? 'the definition'}.`;
  throw new TroupeError('missing-safeguard', `${cause} ${step}`);
}
