/** JSON executes no code, so the `server` section of this file is safe to load from any working directory. */
export const DEFAULT_CONFIG_FILE = 'unhusk.config.json';
