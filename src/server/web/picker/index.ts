// Shows a fetched page safely, and turns clicks into selectors. Elements are identified by their index.
export type { OpenedPage } from './api.js';
export { callPicker, inferRecordSelector, openPage } from './api.js';
export type { Marks } from './frame.js';
export type { PickedElement } from './search.js';
export { useTask } from './use-task.js';
export { ViewTree } from './view-tree.js';
export { PageViewer } from './viewer.js';
