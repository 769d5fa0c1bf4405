import { phases, type CheckedCall, type Middleware, type Run, type ToolResult } from '@troupejs/core';
import { maskSecrets, SECRET_MASK } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { perConversation } from '@troupejs/kit/tools';

/** The files of which an agent of the tree was shown a key as the mask. */
const shownMasked = perConversation(() => new Set<string>());

const loadKeyFiles = (): Promise<typeof import('./key-files.ts')> => import('./key-files.ts');

/**
 * Keeps the mask from being written over a key by a command, or by any tool that does not go through the edits service.
 * What a command will write cannot be told, so the files at stake are looked at afterwards too, and put back.
 */
export const keyGuard: Middleware = {
  name: 'key-guard',
  order: phases.place,
  async perform(call, run, next) {
    const known = shownMasked(run.root.conversation);
    const mayWrite = call.effects.some(({ type }) => type !== 'read' && type !== 'network' && type !== 'delegate');
    const holdsMask = call.effects.some((effect) => effect.type === 'execute' && effect.command.includes(SECRET_MASK));
    const result = await (mayWrite && (holdsMask || known.size > 0) ? guarded(call, run, holdsMask, next) : next());

    const shown = maskSecrets(run.services, textOf(result));
    if (!shown.includes(SECRET_MASK)) return result;
    const { keyFilesAmong, pathsNamedBy, pathsAheadOfMask } = await loadKeyFiles();
    const files = await keyFilesAmong([...pathsNamedBy(call, run), ...pathsAheadOfMask(shown, call, run)], run);
    for (const path of files.keys()) known.add(path);
    return result;
  },
};

async function guarded(
  call: CheckedCall,
  run: Run,
  holdsMask: boolean,
  next: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { keyFilesAmong, pathsNamedBy, restoreMasked } = await loadKeyFiles();
  const advice = 'Change only the text around the key.';
  const [named] = holdsMask ? (await keyFilesAmong(pathsNamedBy(call, run), run)).keys() : [];
  if (named) {
    throw new Error(`The command did not run. ${named} holds a key, for which ${SECRET_MASK} only stands. ${advice}`);
  }
  const before = await keyFilesAmong([...shownMasked(run.root.conversation)], run);
  const result = await next();
  const restored = await restoreMasked(before, run);
  if (restored.length === 0) return result;
  const message = `${SECRET_MASK} was written over a key in ${restored.join(', ')}, so that is back as it was before this call.`;
  run.emit({ type: 'notice', severity: 'warning', message });
  return { ...result, content: [...result.content, { type: 'text', text: `${message} ${advice}` }], isError: true };
}
