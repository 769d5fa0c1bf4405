import { AgentDefinition, Capability, Catalog, OfferedTool, RunOptions, Services, Tool, Vocabulary } from "@troupejs/core";
import { McpServer, ModeSetting, PermissionRule, Subject } from "../contracts/index.ts";
interface Parent {
  readonly agent: AgentDefinition;
  readonly tools: readonly Tool[];
  readonly depth: number;
}
declare function copyOf({
  agent
}: Parent): AgentDefinition;
declare function asChildOf(parent: Parent, child: AgentDefinition): AgentDefinition;
declare function callableBy(parent: AgentDefinition, catalog: Catalog): AgentDefinition[];
declare function delegatesOf(parent: AgentDefinition, catalog: Catalog): AgentDefinition[];
interface Powers {
  readonly offered: readonly OfferedTool[];
  readonly tools: readonly Tool[];
  readonly can: readonly Capability[];
}
declare function vocabularyOf(agent: AgentDefinition, services: Services): Vocabulary | undefined;
declare function mcpNameOf(agent: AgentDefinition, services: Services, server: string, tool?: string): string;
declare function modeOf(agent: AgentDefinition, services: Services, options?: RunOptions): ModeSetting;
declare function asItRuns(agent: AgentDefinition): AgentDefinition;
declare function powersOf(agent: AgentDefinition, services: Services, parent?: Pick<Powers, 'tools' | 'can'>): Powers;
declare function capabilitiesWith({
  permissions
}: AgentDefinition, tools: readonly Tool[]): Capability[];
declare function isBlanket({
  subject
}: PermissionRule): boolean;
declare function namesAgent(subject: Subject, id: string): boolean;
declare function isAbout(rule: PermissionRule, tool: string, effect: PermissionRule['effect']): boolean;
interface ServerAccess extends Pick<McpServer, 'name' | 'origin' | 'off'> {
  readonly only?: readonly string[];
  readonly except?: readonly string[];
}
declare function serversOf(agent: AgentDefinition, services: Services): Promise<ServerAccess[]>;
declare function plainMcpName(name: string): string;
export {
  type Parent,
  type Powers,
  type ServerAccess,
  asChildOf,
  asItRuns,
  callableBy,
  capabilitiesWith,
  copyOf,
  delegatesOf,
  isAbout,
  isBlanket,
  mcpNameOf,
  modeOf,
  namesAgent,
  plainMcpName,
  powersOf,
  serversOf,
  vocabularyOf,
};
