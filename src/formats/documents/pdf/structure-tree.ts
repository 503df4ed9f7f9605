import type { StructureTag, TaggedCell } from './page.js';
import type { Pdfium } from './pdfium.js';

const MAX_DEPTH = 40;
const MAX_CELL_SPAN = 100;

/** The table that an element is in, and the tag that its text receives. */
interface StructureContext {
  table?: TaggedCell[][];
  tag?: StructureTag;
}

/** Returns the headings and table cells that a tagged page declares, keyed by marked-content identifier. */
export function readStructureTags(pdfium: Pdfium, page: number): Map<number, StructureTag> {
  const { api } = pdfium;
  const tags = new Map<number, StructureTag>();
  const visit = (element: number, parentContext: StructureContext, depth: number) => {
    // The children that are on other pages are null.
    if (!element || depth > MAX_DEPTH) return;
    const context = parentContext.tag ? parentContext : enterElement(pdfium, element, parentContext);
    for (let index = 0, count = api.FPDF_StructElement_CountChildren(element); index < count; index++) {
      const id = context.tag ? api.FPDF_StructElement_GetChildMarkedContentID(element, index) : -1;
      if (context.tag && id >= 0) tags.set(id, context.tag);
      else visit(api.FPDF_StructElement_GetChildAtIndex(element, index), context, depth + 1);
    }
  };
  const tree = api.FPDF_StructTree_GetForPage(page);
  for (let index = 0, count = api.FPDF_StructTree_CountChildren(tree); index < count; index++)
    visit(api.FPDF_StructTree_GetChildAtIndex(tree, index), {}, 0);
  api.FPDF_StructTree_Close(tree);
  return tags;
}

function enterElement(pdfium: Pdfium, element: number, context: StructureContext): StructureContext {
  const type = pdfium.readString((address, byteCount) =>
    pdfium.api.FPDF_StructElement_GetType(element, address, byteCount),
  );
  const { table } = context;
  if (/^H[1-6]$/.test(type)) return { tag: { headingLevel: Number(type[1]) } };
  if (type === 'Table') return { table: [] };
  if (type === 'TR') table?.push([]);
  if (!table || (type !== 'TD' && type !== 'TH')) return context;
  const [columnSpan, rowSpan] = ['ColSpan', 'RowSpan'].map((name) => readCellSpan(pdfium, element, name));
  const tag = { table, isHeader: type === 'TH', columnSpan, rowSpan };
  table.at(-1)?.push(tag);
  return { tag };
}

function readCellSpan(pdfium: Pdfium, element: number, name: string): number {
  const { api, scratch } = pdfium;
  for (let index = 0, count = api.FPDF_StructElement_GetAttributeCount(element); index < count; index++) {
    const attributes = api.FPDF_StructElement_GetAttributeAtIndex(element, index);
    const value = pdfium.withString(name, (address) =>
      api.FPDF_StructElement_Attr_GetValue(attributes, address),
    );
    if (value && api.FPDF_StructElement_Attr_GetNumberValue(value, scratch))
      return Math.min(Math.max(Math.round(pdfium.getFloat(0)), 1), MAX_CELL_SPAN);
  }
  return 1;
}
