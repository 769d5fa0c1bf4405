export type * from './agent.ts';
export * from './middleware.ts';
export type * from './model.ts';
export * from './plugin.ts';
export type * from './run.ts';
export * from './runtime.ts';
export type * from './tool.ts';
