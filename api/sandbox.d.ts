import * as _troupejs_core from "@troupejs/core";
interface SandboxOptions {
  readonly allowedDomains?: readonly string[];
  readonly allowWrite?: readonly string[];
  readonly denyRead?: readonly string[];
}
declare const _default: {
  name: string;
  apiVersion: number;
  options: Readonly<Record<string, unknown>>;
  setup(host: _troupejs_core.Host, options: SandboxOptions): void;
};
export {
  _default as default,
};
