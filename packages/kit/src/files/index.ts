export * from './kept-files.ts';
export * from './open.ts';
export * from './paths.ts';
export * from './private-file.ts';
export * from './programs.ts';
export * from './read.ts';
export * from './write.ts';
