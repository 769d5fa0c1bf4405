export function credentialAdvice(keyVariable: string): string {
  return `Set ${keyVariable}, or run "az login" with an account that may use this resource.`;
}

export const OPENAI_KEYS = ['AZURE_API_KEY', 'AZURE_OPENAI_API_KEY'] as const;
export const FOUNDRY_KEY = 'ANTHROPIC_FOUNDRY_API_KEY';
