import { workerData } from 'node:worker_threads';
import { createTaskHandler } from '../../../runtime/workers/tasks.js';
import { createBatchHandlers } from './handlers.js';

const handlers = createBatchHandlers(workerData);
export default createTaskHandler(handlers, handlers.describe());
