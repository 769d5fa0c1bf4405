import { slots, TroupeError, type Services } from '@troupejs/core';
import { readModel, types, type Field } from '@troupejs/kit/formats';

/** Of a list, the first that a provider is ready to serve. If none is, the first, whose error then shows at the start. */
export function chooseModel(field: Field, services: Services): string | undefined {
  const written = Array.isArray(field.value) ? (field.strict(types.texts) ?? []) : [readModel(field) ?? []].flat();
  const ids = written.map(idOf);
  return ids.length > 1 ? (ids.find((id) => isServed(id, services)) ?? ids[0]) : ids[0];
}

/** `Claude Sonnet 4.5 (copilot)` is `claude-sonnet-4-5`, and `GPT-4.1` is `gpt-4.1`. */
function idOf(written: string): string {
  if (written.includes('/')) return written;
  const id = (written.split('(')[0] ?? '').trim().toLowerCase().replace(/\s+/g, '-');
  return id === 'auto' ? 'inherit' : id.startsWith('claude-') ? id.replaceAll('.', '-') : id;
}

function isServed(id: string, services: Services): boolean {
  try {
    return services.find(slots.modelChooser)?.find(id) !== undefined;
  } catch (error) {
    if (TroupeError.is(error)) return false;
    throw error;
  }
}
