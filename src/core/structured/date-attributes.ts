import { computeNameMask } from '../html/attributes.js';
import type { Element } from '../html/tree.js';

export const TIMESTAMP_ATTRIBUTES = ['datetime', 'data-time', 'data-timestamp', 'data-date', 'ts'];
const DATE_ATTRIBUTE_MASK = computeNameMask(...TIMESTAMP_ATTRIBUTES, 'title', 'data-tippy-content');

export const mayHaveDateAttribute = (element: Element) => element.mayHaveAttributes(DATE_ATTRIBUTE_MASK);

export const getTooltip = (element: Element) =>
  element.tag === 'img' ? undefined : (element.attribute('title') ?? element.attribute('data-tippy-content'));
