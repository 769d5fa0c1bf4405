import { Plugin } from "@troupejs/core";
type ModelSize = 'small' | 'medium' | 'large';
declare function sizeOf(name: string): ModelSize | undefined;
declare const models: Plugin;
export {
  type ModelSize,
  models,
  sizeOf,
};
