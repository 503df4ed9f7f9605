import type { Box, PdfSpan, PdfTable, Rulings } from '../page.js';
import { containsSpan } from '../page.js';
import { findFrames, findRuledBands, includeOpenRows } from './regions.js';
import { buildRuledTable } from './ruled.js';
import { findTaggedTables } from './tagged.js';

/**
 * Replaces the segments of each tagged or ruled table with one placeholder, which takes the table's position in
 * the reading order. Tables without rulings are detected later, within each column of the page.
 */
export function extractTables(segments: readonly PdfSpan[], rulings: Rulings): PdfSpan[] {
  const remaining = new Set(segments);
  const placeholders: PdfSpan[] = [];
  const addTable = (table: PdfTable, members: readonly PdfSpan[]) => {
    const placeholder = { ...members[0], text: '', table };
    for (const member of members) {
      remaining.delete(member);
      placeholder.left = Math.min(placeholder.left, member.left);
      placeholder.right = Math.max(placeholder.right, member.right);
      placeholder.y = Math.min(placeholder.y, member.y);
    }
    placeholders.push(placeholder);
  };
  const addRuledTable = (ruledRegion: Box) => {
    if (placeholders.some((placeholder) => containsSpan(ruledRegion, placeholder))) return;
    const region = includeOpenRows(ruledRegion, [...remaining]);
    const members = [...remaining].filter((segment) => containsSpan(region, segment));
    const table = members.length > 1 ? buildRuledTable(region, members, rulings) : undefined;
    if (table) addTable(table, members);
  };
  for (const [table, members] of findTaggedTables(segments)) addTable(table, members);
  const frames = findFrames(rulings);
  // A shaded header is a frame of its own, inside the bands of its table.
  const bands = findRuledBands(rulings.horizontal, [...remaining]);
  const isInside = (inner: Box, outer: Box) =>
    inner.left >= outer.left &&
    inner.right <= outer.right &&
    inner.top > outer.top - 1 &&
    inner.bottom < outer.bottom + 1 &&
    outer.bottom - outer.top > 1.5 * (inner.bottom - inner.top);
  for (const region of [
    ...frames.filter((frame) => !bands.some((band) => isInside(frame, band))),
    ...bands,
    ...frames,
  ])
    addRuledTable(region);
  return [...remaining, ...placeholders];
}
