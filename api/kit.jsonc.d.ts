interface DataNode {
  readonly value: unknown;
  readonly line?: number;
  readonly children?: ReadonlyMap<string, DataNode>;
  readonly repeated?: boolean;
}
interface ParsedJson {
  readonly data?: DataNode;
  readonly problem?: {
    readonly reason: string;
    readonly line?: number;
  };
}
declare function parseJson(text: string, strict: boolean): ParsedJson;
declare function setInJson(text: string, path: readonly (string | number)[], value: unknown, {
  insert
}?: {
  insert?: boolean | undefined;
}): string;
export {
  type ParsedJson,
  parseJson,
  setInJson,
};
