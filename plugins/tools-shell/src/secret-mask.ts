import { SECRET_MASK } from '@troupejs/kit/contracts';

/** Masks keys in a stream of text, also one that arrives in two pieces. */
export class SecretMask {
  private held = '';

  /** Longest first. */
  constructor(private readonly secrets: readonly string[]) {}

  /** What is safe to pass on. An end that could be the start of a key waits for the next piece. */
  push(piece: string): string {
    const text = this.secrets.reduce((masked, secret) => masked.replaceAll(secret, SECRET_MASK), this.held + piece);
    let safe = Math.max(0, text.length - (this.secrets[0]?.length ?? 0));
    while (safe < text.length && !this.secrets.some((secret) => secret.startsWith(text.slice(safe)))) safe++;
    this.held = text.slice(safe);
    return text.slice(0, safe);
  }

  flush(): string {
    const { held } = this;
    this.held = '';
    return held;
  }
}
