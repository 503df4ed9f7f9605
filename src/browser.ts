// The entry point for browsers and edge workers: the exports that need neither the network nor a file system.
export { UnhuskError } from './core/errors.js';
export { explanationAsHtml } from './core/extract/explain/report.js';
export { extract } from './core/extract/extract.js';
export { compileCss } from './core/query/css.js';
