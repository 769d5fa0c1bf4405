import * as _troupejs_core from "@troupejs/core";
import "@troupejs/kit/contracts";
import "@troupejs/kit/formats";
interface FxOptions {
  readonly mods?: readonly string[];
}
declare const _default: {
  name: string;
  apiVersion: number;
  options: {
    type: string;
    properties: {
      mods: {
        type: string;
        items: {
          type: string;
          pattern: string;
        };
      };
    };
    additionalProperties: boolean;
  };
  setup(host: _troupejs_core.Host, options: FxOptions): void;
};
export {
  _default as default,
};
