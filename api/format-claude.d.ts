import * as _troupejs_core from "@troupejs/core";
import "@troupejs/kit/formats";
type Dialect = 'friday' | 'claude-code';
interface ClaudeOptions {
  readonly dialect?: Dialect;
  readonly managedFolder?: string;
}
declare const _default: {
  name: string;
  apiVersion: number;
  brings: {
    name: string;
    apiVersion: number;
    setup(host: _troupejs_core.Host): void;
  }[];
  options: {
    type: string;
    properties: {
      dialect: {
        enum: string[];
      };
      managedFolder: {
        type: string;
      };
    };
    additionalProperties: boolean;
  };
  setup(host: _troupejs_core.Host, options: ClaudeOptions): void;
};
export {
  _default as default,
};
