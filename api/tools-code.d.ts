import * as _troupejs_core from "@troupejs/core";
import "@troupejs/kit/contracts";
interface ServerSettings {
  readonly command: readonly string[];
  readonly languages: Readonly<Record<string, string>>;
  readonly initialization?: Readonly<Record<string, unknown>>;
}
interface CodeOptions {
  readonly servers?: Readonly<Record<string, Partial<ServerSettings> | false>>;
}
declare const _default: {
  name: string;
  apiVersion: number;
  options: Readonly<Record<string, unknown>>;
  setup(host: _troupejs_core.Host, options: CodeOptions): void;
};
export {
  _default as default,
};
