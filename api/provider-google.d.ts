import * as _troupejs_core0 from "@troupejs/core";
declare const _default: _troupejs_core0.Plugin<unknown>;
export {
  _default as default,
};
