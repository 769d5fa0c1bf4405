export { checkOut } from './check-out.ts';
export { gitIn, type Git } from './git.ts';
