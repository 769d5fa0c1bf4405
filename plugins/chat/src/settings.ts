/** The plugin's options, under `plugins.chat` in the configuration. */
export interface ChatSettings {
  /** Ring when an agent needs the user, or ends a long run. */
  readonly bell?: boolean;
  /** Show the state in the terminal's title. */
  readonly title?: boolean;
}

export const SETTINGS_SCHEMA = {
  type: 'object',
  properties: { bell: { type: 'boolean' }, title: { type: 'boolean' } },
  additionalProperties: false,
};
