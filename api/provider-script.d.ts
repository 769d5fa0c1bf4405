import * as _troupejs_core from "@troupejs/core";
import { Provider } from "@troupejs/core";
interface ScriptedCall {
  readonly name: string;
  readonly input?: unknown;
}
type ScriptedReply = string | {
  readonly text?: string;
  readonly calls?: readonly ScriptedCall[];
  readonly error?: string;
  readonly delayMs?: number;
  readonly usage?: {
    readonly input?: number;
    readonly output?: number;
    readonly cached?: number;
  };
  readonly costUsd?: number;
};
type Script = readonly ScriptedReply[] | Readonly<Record<string, readonly ScriptedReply[]>>;
declare function createScriptProvider(scriptFor: (id: string) => Script | Promise<Script>, name?: string): Provider;
declare const _default: {
  name: string;
  apiVersion: number;
  setup(host: _troupejs_core.Host): void;
};
export {
  Script,
  ScriptedCall,
  ScriptedReply,
  createScriptProvider,
  _default as default,
};
