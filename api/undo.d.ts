import * as _troupejs_core from "@troupejs/core";
interface UndoSettings {
  readonly maxMegabytes: number;
  readonly maxFileMegabytes: number;
  readonly maxFiles: number;
}
declare const _default: {
  name: string;
  apiVersion: number;
  options: {
    type: string;
    properties: {
      maxMegabytes: {
        type: string;
        minimum: number;
      };
      maxFileMegabytes: {
        type: string;
        minimum: number;
        maximum: number;
      };
      maxFiles: {
        type: string;
        minimum: number;
      };
    };
    additionalProperties: boolean;
  };
  setup(host: _troupejs_core.Host, settings: Partial<UndoSettings>): void;
};
export {
  _default as default,
};
