export type { DataNode } from './data-node.ts';
export type { FrontmatterKeys } from './keys.ts';
export { parseFrontmatter, type Frontmatter } from './parse.ts';
export { parseYaml } from './yaml.ts';
