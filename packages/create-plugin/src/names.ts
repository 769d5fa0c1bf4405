/** All of these are safe as they stand in a path, a command, JSON and source code. */
export interface Names {
  readonly packageName: string;
  readonly folder: string;
  /** The name of the format or provider: the package's, without a scope or a prefix such as `troupe-format-`. */
  readonly id: string;
  /** The same in snake case, for a tool or a variable. */
  readonly snakeId: string;
}

const NAME = /^(@[a-z\d][a-z\d-]*\/)?[a-z][a-z\d]*(-[a-z\d]+)*$/;
/** The longest name of a tool that every provider accepts. */
const LONGEST = 64;

export function faultInName(name: string): string | undefined {
  if (NAME.test(name) && name.length <= LONGEST) return undefined;
  const shown = JSON.stringify(name.slice(0, LONGEST)).replace(/\p{C}/gu, '?');
  return `${shown} cannot name a plugin. Use up to ${LONGEST} lower-case letters, digits and dashes, as in my-tool or @scope/my-tool.`;
}

export function namesOf(packageName: string): Names {
  const folder = packageName.slice(packageName.indexOf('/') + 1);
  const id = folder.replace(/^(troupe-)?((plugin|format|tool|provider)-)?(?=[a-z])/, '');
  return { packageName, folder, id, snakeId: id.replaceAll('-', '_') };
}
