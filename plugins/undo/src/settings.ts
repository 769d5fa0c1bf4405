/** The plugin's options, under `plugins.undo` in the configuration. */
export interface UndoSettings {
  /** The disk that the whole store may take. One workspace may hold half as much. */
  readonly maxMegabytes: number;
  readonly maxFileMegabytes: number;
  /** The files and folders that a workspace may hold. */
  readonly maxFiles: number;
}

export const MEGABYTE = 1024 * 1024;

export const DEFAULT_SETTINGS: UndoSettings = { maxMegabytes: 2048, maxFileMegabytes: 10, maxFiles: 200_000 };

const count = { type: 'integer', minimum: 1 };

export const SETTINGS_SCHEMA = {
  type: 'object',
  properties: { maxMegabytes: count, maxFileMegabytes: { ...count, maximum: 1024 }, maxFiles: count },
  additionalProperties: false,
};
