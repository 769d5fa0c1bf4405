import { Diagnostic } from "@troupejs/core";
interface DataNode {
  readonly value: unknown;
  readonly line?: number;
  readonly children?: ReadonlyMap<string, DataNode>;
  readonly repeated?: boolean;
}
interface FrontmatterKeys {
  readonly restricting: readonly string[];
  readonly other: readonly string[];
}
interface Frontmatter {
  readonly data?: DataNode;
  readonly body: string;
  readonly bodyLine: number;
  readonly problems: readonly Diagnostic[];
}
declare function parseFrontmatter(text: string, keys: FrontmatterKeys): Frontmatter;
declare function parseYaml(text: string, firstLine: number): DataNode;
export {
  type DataNode,
  type Frontmatter,
  type FrontmatterKeys,
  parseFrontmatter,
  parseYaml,
};
