import * as _troupejs_core from "@troupejs/core";
interface ChatSettings {
  readonly bell?: boolean;
  readonly title?: boolean;
}
declare const _default: {
  name: string;
  apiVersion: number;
  options: {
    type: string;
    properties: {
      bell: {
        type: string;
      };
      title: {
        type: string;
      };
    };
    additionalProperties: boolean;
  };
  setup(host: _troupejs_core.Host, settings?: ChatSettings): void;
};
export {
  _default as default,
};
