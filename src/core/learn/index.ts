export type { Corrections, Example } from './examples.js';
export type { InferOptions, InferredSelector } from './infer.js';
export { inferRecordSelector, inferSelector } from './infer.js';
export { learnPattern } from './learn.js';
export type { LearnedPattern } from './rules.js';
export type { PageSource } from './sample.js';
export type { ValueMatch } from './values.js';
export { findElementsByValue } from './values.js';
