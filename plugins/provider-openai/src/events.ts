import type { Exchange } from '@troupejs/kit/ai-sdk';

interface StreamEvent {
  readonly type?: string;
  readonly item_id?: string;
  readonly item?: { id?: string; readonly call_id?: string };
  readonly response?: { created_at?: number; model?: string };
  output_index?: number;
}

const TERMINAL = ['response.completed', 'response.incomplete', 'response.failed', 'error'];

/** Other servers of this protocol, such as llama.cpp, leave out fields that the SDK insists on. */
export function watchEvents(model: string): Exchange['watch'] {
  const items: string[] = [];
  return (event: StreamEvent) => {
    const { type = '', item, response } = event;
    if (item) item.id ??= item.call_id;
    const id = item?.id ?? event.item_id;
    if (id !== undefined && !items.includes(id)) items.push(id);
    if (id !== undefined) event.output_index ??= items.indexOf(id);
    if (response) Object.assign(response, { created_at: 0, model, ...response });
    return TERMINAL.includes(type) ? 'last' : undefined;
  };
}
