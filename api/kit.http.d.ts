import { Environment } from "@troupejs/core";
import { Agent } from "node:http";
type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;
interface FetchOptions {
  readonly env: Environment['env'];
  readonly maxBytes?: number;
  readonly mayRepeat?: boolean;
}
declare function createFetch(options: FetchOptions): Fetch;
declare function proxyAgents(env: Environment['env']): (url: URL) => Promise<Agent | undefined>;
export {
  type Fetch,
  type FetchOptions,
  createFetch,
  proxyAgents,
};
