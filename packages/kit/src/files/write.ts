import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';

/**
 * Replaces a file in one step, keeping its mode and owner, and makes its folder if need be.
 * A `private` file and its new folders are closed to other users.
 */
export async function writeAtomically(
  path: string,
  data: string | Buffer,
  options: { readonly private?: boolean; readonly mode?: number } = {},
): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await mkdir(dirname(path), { recursive: true, mode: options.private ? 0o700 : undefined });
  await writeFileAtomic(path, data, { mode: options.private ? 0o600 : options.mode });
}
