import * as _troupejs_core from "@troupejs/core";
declare const SEARCH_SERVICES: readonly ['searxng', 'brave', 'tavily'];
type SearchService = (typeof SEARCH_SERVICES)[number];
interface WebOptions {
  readonly allowPrivate?: readonly string[];
  readonly search?: SearchService | 'provider';
  readonly searchUrl?: string;
}
declare const _default: {
  name: string;
  apiVersion: number;
  options: {
    dependentRequired: {
      searchUrl: string[];
    };
  };
  setup(host: _troupejs_core.Host, options: WebOptions): void;
};
export {
  _default as default,
};
