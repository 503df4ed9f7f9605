export type { Server } from './server/server.js';
export { startServer } from './server/server.js';
export type { ServerSettings } from './server/settings.js';
