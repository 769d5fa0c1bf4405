import { AgentDefinition, Capability, Catalog, Diagnostic, OfferedTool, RunOptions, Services, Settings, Tool, Vocabulary } from "@troupejs/core";
import { Hook, McpServer, ModeSetting, PermissionLayer, PermissionRule, SetUp, Subject } from "../contracts/index.ts";
declare function bind(agent: AgentDefinition, setUps: readonly SetUp[]): AgentDefinition;
declare function isGuard({
  moment,
  inBackground
}: Hook): boolean;
declare function describeHook({
  event,
  matcher,
  condition,
  action
}: Pick<Hook, 'event' | 'matcher' | 'condition' | 'action'>): {
  when: string;
  command: string;
};
declare function requireUnblocked({
  name,
  source,
  blocked
}: AgentDefinition): void;
interface Parent {
  readonly agent: AgentDefinition;
  readonly tools: readonly Tool[];
  readonly depth: number;
}
declare function copyOf({
  agent
}: Parent): AgentDefinition;
declare function asChildOf(parent: Parent, own: AgentDefinition): AgentDefinition;
type Choices = Pick<AgentDefinition, 'model' | 'effort' | 'permissionMode' | 'origins'>;
declare function withDefaults(own: Choices, defaults: SetUp['defaults'], settings: Settings): Choices | undefined;
declare function isCallable({
  mode,
  delegation
}: AgentDefinition): boolean;
declare function callableBy(parent: AgentDefinition, catalog: Catalog): AgentDefinition[];
declare function delegatesOf(parent: AgentDefinition, catalog: Catalog): AgentDefinition[];
interface Holder {
  readonly agent: AgentDefinition;
  readonly services: Services;
}
interface McpGain {
  readonly server?: string;
  readonly isNewServer: boolean;
  readonly isOpenEnded: boolean;
  readonly tools: readonly string[];
}
declare function mcpToolsBeyond(mine: Holder, theirs: Holder): Promise<McpGain[]>;
declare function mcpNameOf(agent: AgentDefinition, services: Services, server: string, tool?: string): string;
declare function spellMcpName(template: string | undefined, server: string, tool: string): string;
declare function plainMcpName(name: string): string;
type McpName = NonNullable<Tool['mcp']>;
type McpServerFilter = Pick<McpServer, 'name' | 'includeTools' | 'excludeTools'>;
declare class McpReach {
  constructor(agent: AgentDefinition, services: Services, inherited?: readonly Tool[] | 'all' | undefined);
  nameOf(server: string, tool: string): McpName;
  has(server: McpServerFilter, tool: string): boolean;
  mayUse(server: McpServerFilter): boolean;
  mayUseSome(): boolean;
  examples({
    name: server,
    includeTools,
    excludeTools
  }: McpServerFilter): string[];
}
declare function isIncluded({
  includeTools,
  excludeTools
}: McpServerFilter, tool: string): boolean;
interface Powers {
  readonly offered: readonly OfferedTool[];
  readonly tools: readonly Tool[];
  readonly can: readonly Capability[];
}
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
declare function decidingRules(layers: readonly PermissionLayer[], applies: (rule: PermissionRule) => boolean): PermissionRule[];
interface ServerAccess extends Pick<McpServer, 'name' | 'origin' | 'off' | 'includeTools' | 'excludeTools'> {
  readonly only?: readonly string[];
  readonly except?: readonly string[];
}
declare function configuredServers(services: Services, format?: string): Promise<{
  readonly servers: readonly McpServer[];
  readonly diagnostics: readonly Diagnostic[];
}>;
declare function serversSeenBy({
  mcp,
  mcpServers: inline
}: AgentDefinition, configured: readonly McpServer[], parents?: readonly McpServer[]): McpServer[];
declare function mcpReachOf(agent: AgentDefinition, services: Services): McpReach;
declare function serversOf(agent: AgentDefinition, services: Services): Promise<ServerAccess[]>;
declare function vocabularyOf(agent: AgentDefinition, services: Services): Vocabulary | undefined;
export {
  type McpGain,
  type McpName,
  McpReach,
  type McpServerFilter,
  type Parent,
  type Powers,
  type ServerAccess,
  asChildOf,
  asItRuns,
  bind,
  callableBy,
  capabilitiesWith,
  configuredServers,
  copyOf,
  decidingRules,
  delegatesOf,
  describeHook,
  isAbout,
  isBlanket,
  isCallable,
  isGuard,
  isIncluded,
  mcpNameOf,
  mcpReachOf,
  mcpToolsBeyond,
  modeOf,
  namesAgent,
  plainMcpName,
  powersOf,
  requireUnblocked,
  serversOf,
  serversSeenBy,
  spellMcpName,
  vocabularyOf,
  withDefaults,
};
