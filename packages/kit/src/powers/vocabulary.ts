import { slots, type AgentDefinition, type Services, type Vocabulary } from '@troupejs/core';

export function vocabularyOf(agent: AgentDefinition, services: Services): Vocabulary | undefined {
  return services.all(slots.loader).find(({ format }) => format === agent.source.format)?.vocabulary;
}
