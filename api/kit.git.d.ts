import { Services } from "@troupejs/core";
type Git = (...args: string[]) => Promise<string>;
declare function gitIn(cwd: string, services: Services, variables?: Readonly<Record<string, string>>): Promise<Git>;
export {
  Git,
  gitIn,
};
