import * as _troupejs_core from "@troupejs/core";
import "@troupejs/kit/formats";
interface OpenCodeOptions {
  readonly managedFolder?: string;
}
declare const _default: {
  name: string;
  apiVersion: number;
  options: {
    type: string;
    properties: {
      managedFolder: {
        type: string;
      };
    };
    additionalProperties: boolean;
  };
  setup(host: _troupejs_core.Host, options: OpenCodeOptions): void;
};
export {
  _default as default,
};
