import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { TroupeError, type ContentPart, type Services } from '@troupejs/core';
import { environmentWithoutSecrets } from '@troupejs/kit/contracts';
import { errorCode, findProgram } from '@troupejs/kit/files';

/** 5 MB once it is base64, which is the most that providers take. */
const MAX_BYTES = 3_750_000;
const TIMEOUT_MS = 5000;

const READERS = {
  osascript: ['-e', 'the clipboard as «class PNGf»'],
  'wl-paste': ['--type', 'image/png'],
  xclip: ['-selection', 'clipboard', '-target', 'image/png', '-out'],
};

/** A terminal pastes only text, so the image is fetched with the desktop's own program. */
export async function clipboardImage(services: Services): Promise<ContentPart> {
  const readers = Object.entries(READERS).flatMap(([name, args]) => {
    const program = findProgram(name, services.environment);
    return program ? { program, args } : [];
  });
  if (readers.length === 0) {
    throw new TroupeError(
      'no-clipboard',
      'Pasting an image needs wl-paste or xclip. Install one, or drop the file here.',
    );
  }
  const tooLarge = new TroupeError('image-too-large', 'The image is over 3.75 MB. Scale it down first.');
  const options = { env: environmentWithoutSecrets(services), timeout: TIMEOUT_MS, maxBuffer: 3 * MAX_BYTES };
  for (const { program, args } of readers) {
    const { stdout } = await promisify(execFile)(program, args, { ...options, encoding: 'buffer' }).catch((error) => {
      if (errorCode(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') throw tooLarge;
      return { stdout: Buffer.alloc(0) };
    });
    const hex = /^«data PNGf(\w+)»/.exec(stdout.toString())?.[1];
    const bytes = hex ? Buffer.from(hex, 'hex') : stdout;
    if (bytes.toString('latin1', 1, 4) !== 'PNG') continue;
    if (bytes.length > MAX_BYTES) throw tooLarge;
    return { type: 'image', mediaType: 'image/png', data: bytes.toString('base64') };
  }
  throw new TroupeError('no-image', "The clipboard holds no image. Paste text with your terminal's own key.");
}
