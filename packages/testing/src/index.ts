export type { Script, ScriptedCall, ScriptedReply } from '@troupejs/provider-script';
export * from './fixtures.ts';
export * from './harness.ts';
export * from './loader-conformance.ts';
export * from './tool-conformance.ts';
export * from './workspace.ts';
export * from './model-server/index.ts';
export * from './provider-conformance/index.ts';
