export * from './closest.ts';
export * from './markdown.ts';
export * from './messages.ts';
export * from './terminal.ts';
export * from './paint.ts';
export * from './reports.ts';
