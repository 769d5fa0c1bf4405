import type { Middleware } from './contract/index.ts';

type Next<Input, Output> = (input: Input) => Promise<Output>;

/** Wraps `inner` in one hook of each layer, the first outermost. `enter` gives `undefined` to pass a layer by. */
export function chain<Input, Output>(
  layers: readonly Middleware[],
  enter: (layer: Middleware, input: Input, next: Next<Input, Output>) => Promise<Output> | undefined,
  inner: Next<Input, Output>,
): Next<Input, Output> {
  return layers.reduceRight<Next<Input, Output>>(
    (next, layer) => async (input) => enter(layer, input, next) ?? next(input),
    inner,
  );
}
