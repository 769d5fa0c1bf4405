import * as _troupejs_core0 from "@troupejs/core";
declare const _default: {
  name: string;
  apiVersion: number;
  setup(host: _troupejs_core0.Host): void;
};
export {
  _default as default,
};
