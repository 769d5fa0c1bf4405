/** Products whose model names, after this prefix, are only another spelling of the vendor's. */
const RESPELLING_PREFIX = /^(github-)?copilot\//i;
const CLAUDE = /^(?:claude-)?(?:(\d[\d.-]*)-)?(haiku|sonnet|opus|fable)(?:-(\d[\d.-]*))?(?:-(?:thinking|latest).*)?$/;

/** Without the `[1m]` that asks for a large window, which every current model has anyway. */
export function undecorated(name: string): string {
  return name.trim().replace(/\s*\[1m\]$/i, '');
}

/** Whether this could be an id, as opposed to a name for people to read. */
export function isPlainId(name: string): boolean {
  return /^[\w.:@/~-]+$/.test(name);
}

/** As the vendor would spell it: `Claude Sonnet 4.5 (copilot)` and `claude-4.5-sonnet` are `claude-sonnet-4-5`. */
export function respell(written: string): string {
  const [first = ''] = undecorated(written).replace(RESPELLING_PREFIX, '').split(/[(|]/);
  const name = first.trim().toLowerCase().replace(/\s+/g, '-');
  const [, before, family, after] = CLAUDE.exec(name) ?? [];
  if (!family || !(before ?? after)) return name;
  // Up to Claude 3, the version did come first.
  const parts = before?.startsWith('3') ? [before, family, after] : [family, before, after];
  return ['claude', ...parts.filter(Boolean)].join('-').replaceAll('.', '-');
}

/** Whether a name is one of the large vendors', and so no gateway's invention. */
export function isVendorName(name: string): boolean {
  return /^(claude-|gpt-\d|o\d(-|$)|gemini-)/.test(respell(name.slice(name.lastIndexOf('/') + 1)));
}

/** Whether a name that no provider answers to was meant for a server on the user's own machines. */
export function isLocalName(name: string): boolean {
  const hasLocalPrefix = /^[^/]*(ollama|lm-?studio|llama[._-]?cpp|vllm|mlx|local)[^/]*\//i.test(name);
  return hasLocalPrefix || /:(latest|[\d.x]+b\b[\w.-]*)$|\.gguf$/i.test(name);
}
