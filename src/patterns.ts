export { parseHtml } from './core/html/parse.js';
export type {
  Corrections,
  Example,
  InferOptions,
  InferredSelector,
  LearnedPattern,
  PageSource,
  ValueMatch,
} from './core/learn/index.js';
export { findElementsByValue, inferRecordSelector, inferSelector, learnPattern } from './core/learn/index.js';
export type { Fault, Rule } from './core/patterns/directives.js';
export type { PatternTexts } from './core/patterns/directory.js';
export type { Pattern } from './core/patterns/parse.js';
export { parsePattern } from './core/patterns/parse.js';
export type { Patterns } from './core/patterns/patterns.js';
export type { LoadOptions } from './runtime/storage/patterns.js';
export { loadPatterns } from './runtime/storage/patterns.js';
