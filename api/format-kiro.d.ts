import * as _troupejs_core from "@troupejs/core";
declare const _default: {
  name: string;
  apiVersion: number;
  brings: {
    name: string;
    apiVersion: number;
    setup(host: _troupejs_core.Host): void;
  }[];
  setup(host: _troupejs_core.Host): void;
};
export {
  _default as default,
};
