import type { DateMatch } from '../metadata/dates.js';
import { findDates, getDateOrder, parseDate, resolveDate } from '../metadata/dates.js';
import { getTooltip, mayHaveDateAttribute, TIMESTAMP_ATTRIBUTES } from './date-attributes.js';
import type { VisibleElement, VisibleTree } from './visible-tree.js';

export interface VisibleDate {
  /** ISO 8601. */
  readonly iso: string;
  /** The date as the page shows it, unless that is relative or has no year. */
  readonly text: string | undefined;
  /** The element that shows the date. */
  readonly node: VisibleElement;
}

/** A longer line is a sentence that mentions a date. */
const MAX_DATE_LINE_LENGTH = 100;
const MAX_TOOLTIP_LENGTH = 80;

/** Returns the date in an attribute of `node`, which is exact even if the text is relative ("2 days ago"). */
function readAttributeDate({ element, textLength }: VisibleElement, language?: string): string | undefined {
  if (textLength > MAX_DATE_LINE_LENGTH || !mayHaveDateAttribute(element)) return undefined;
  for (const attribute of TIMESTAMP_ATTRIBUTES) {
    const value = element.attribute(attribute);
    const iso = value && parseDate(value, language);
    if (iso) return iso;
  }
  const tooltip = getTooltip(element);
  return tooltip && tooltip.length <= MAX_TOOLTIP_LENGTH ? findDateInText(tooltip, language) : undefined;
}

export function findDateInText(text: string, language?: string): string | undefined {
  const [date] = findDates(text, language);
  return date && resolveDate(date, getDateOrder(language));
}

/** Returns the dates that `nodes` show, in document order, each with the innermost element that contains it. */
export function findVisibleDates(
  tree: VisibleTree,
  nodes: readonly VisibleElement[],
  language?: string,
): VisibleDate[] {
  const dates: VisibleDate[] = [];
  let attributeNode: VisibleElement | undefined;
  // Only the outermost short element is parsed. Its descendants show some of its dates.
  let line: VisibleElement | undefined;
  let lineDates: LineDate[] = [];
  for (const node of nodes) {
    if (attributeNode?.contains(node)) continue;
    const attributeDate = readAttributeDate(node, language);
    if (attributeDate) attributeNode = node;
    const isShort = node.textLength > 5 && node.textLength <= MAX_DATE_LINE_LENGTH;
    if (isShort && !line?.contains(node)) {
      line = node;
      lineDates = parseLineDates(tree, node, language);
    }
    const shown = isShort ? selectShownDate(tree, node, line as VisibleElement, lineDates) : undefined;
    const iso = attributeDate ?? (shown && resolveDate(shown.match, getDateOrder(language)));
    if (!iso) continue;
    if (dates.at(-1)?.node.contains(node)) dates.pop();
    dates.push({ iso, text: shown?.text, node });
  }
  return dates;
}

interface LineDate {
  readonly match: DateMatch;
  readonly text: string;
}

function parseLineDates(tree: VisibleTree, line: VisibleElement, language: string | undefined): LineDate[] {
  if (!/\d\d/.test(tree.text.slice(line.start, line.end))) return [];
  const text = tree.getText(line);
  return findDates(text, language).map((match) => ({ match, text: text.slice(match.start, match.end) }));
}

/** Returns the first of the `dates` of `line` that `node`, which is in it, shows. */
function selectShownDate(
  tree: VisibleTree,
  node: VisibleElement,
  line: VisibleElement,
  dates: readonly LineDate[],
): LineDate | undefined {
  if (dates.length === 0 || node.textLength === line.textLength) return dates[0];
  const text = tree.getText(node);
  return dates.find((date) => text.includes(date.text));
}
