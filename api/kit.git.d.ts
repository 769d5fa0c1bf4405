import { Services } from "@troupejs/core";
declare function checkOut(revision: string, folder: string, services: Services): Promise<void>;
type Git = (...args: string[]) => Promise<string>;
declare function gitIn(cwd: string, services: Services, variables?: Readonly<Record<string, string>>): Promise<Git>;
export {
  type Git,
  checkOut,
  gitIn,
};
