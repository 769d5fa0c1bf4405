import * as _troupejs_core from "@troupejs/core";
declare const _default: _troupejs_core.Plugin<unknown>;
export {
  _default as default,
};
