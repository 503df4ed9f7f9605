import { createTaskHandler } from '../runtime/workers/tasks.js';
import * as tasks from './tasks/index.js';

export default createTaskHandler(tasks);
