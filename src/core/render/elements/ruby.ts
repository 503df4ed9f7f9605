import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import { getVisibleText } from '../../html/walk.js';
import { normalizeText } from '../normalize.js';
import type { ContentReader } from '../reader.js';

/** Pairs each segment of base text with the ruby annotation that follows it. */
export function readRuby(element: Element, reader: ContentReader): void {
  let base = '';
  for (let child = element.firstChild; child; child = child.next) {
    if (child.type === 'comment') continue;
    if (child.type === 'element' && (child.tag === 'rt' || child.tag === 'rtc')) {
      const text = normalizeText(base).trim();
      const reading = normalizeText(getVisibleText(child)).trim();
      if (text) reader.flow.addInline(reading ? { type: 'ruby', text, reading } : text);
      base = '';
    } else if (child.type === 'text') {
      if (!child.isBlank() && reader.isIncluded(child)) base += child.text;
    } else if (child.tag === 'rb' || child.tag === 'span' || child.traits & Trait.Formatting) {
      if (reader.isIncluded(child)) base += getVisibleText(child);
    } else if (child.tag !== 'rp') {
      reader.flow.addText(base);
      base = '';
      reader.readNode(child);
    }
  }
  reader.flow.addText(base);
}
