export interface ServerSettings {
  /** The program, by name or path, and its arguments. */
  readonly command: readonly string[];
  /** The protocol's language id for each file extension that it serves. */
  readonly languages: Readonly<Record<string, string>>;
  readonly initialization?: Readonly<Record<string, unknown>>;
}

export const PRESETS: Readonly<Record<string, ServerSettings>> = {
  typescript: {
    command: ['typescript-language-server', '--stdio'],
    languages: {
      '.ts': 'typescript',
      '.mts': 'typescript',
      '.cts': 'typescript',
      '.tsx': 'typescriptreact',
      '.js': 'javascript',
      '.mjs': 'javascript',
      '.cjs': 'javascript',
      '.jsx': 'javascriptreact',
    },
  },
  python: { command: ['pyright-langserver', '--stdio'], languages: { '.py': 'python', '.pyi': 'python' } },
  go: { command: ['gopls'], languages: { '.go': 'go' } },
  rust: { command: ['rust-analyzer'], languages: { '.rs': 'rust' } },
  kotlin: { command: ['kotlin-language-server'], languages: { '.kt': 'kotlin', '.kts': 'kotlin' } },
  java: { command: ['jdtls'], languages: { '.java': 'java' } },
};
