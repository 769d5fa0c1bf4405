import * as _troupejs_core from "@troupejs/core";
interface McpOptions {
  readonly searchAbove?: number;
}
declare const _default: {
  name: string;
  apiVersion: number;
  options: {
    type: string;
    properties: {
      searchAbove: {
        type: string;
        minimum: number;
      };
    };
    additionalProperties: boolean;
  };
  setup(host: _troupejs_core.Host, {
    searchAbove
  }?: McpOptions): void;
};
export {
  McpOptions,
  _default as default,
};
