export * from './paths.ts';
export * from './programs.ts';
export * from './read.ts';
export * from './write.ts';
