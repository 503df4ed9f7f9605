import type { SubjectPage } from './fields.js';
import { compileLabel, containsMostWords, findLabelledValue } from './fields.js';
import { readPhotoUrl } from './item.js';
import { BUY_BUTTON } from './product-price.js';
import type { Rating } from './types.js';
import type { VisibleElement } from './visible-tree.js';

const BRAND_LABEL = compileLabel('brand(?: name)?|manufacturer|marke|hersteller|marque|marca');
const SKU_LABEL = compileLabel(
  String.raw`sku|item(?: no\.?| number| code)?|product code|art(?:ikel)?\.?-?(?:nr\.?|nummer)|référence`,
);
const MAX_BRAND_LENGTH = 40;
/** The buy box ends within this many characters of the title. */
const BUY_BOX_LENGTH = 1200;
const RATING_DISTANCE = 300;

export function findBrand(page: SubjectPage): string | undefined {
  const brand = findLabelledValue(page, BRAND_LABEL);
  return brand && brand.length <= MAX_BRAND_LENGTH ? brand : undefined;
}

export function findSku(page: SubjectPage): string | undefined {
  return /^#? ?((?=\S*\d)[\w./-]{3,40})(?: |$)/.exec(findLabelledValue(page, SKU_LABEL) ?? '')?.[1];
}

function getLinesAfterTitle({ tree, titleNode }: SubjectPage, length: number): string[] {
  return titleNode ? tree.getLines({ start: titleNode.end, end: titleNode.end + length }) : [];
}

const AVAILABILITY_LINES = Object.entries({
  InStock: /^(?:availability: )?(?:\d+ )?(?:in stock|auf lager|sofort lieferbar|en stock)\b/i,
  OutOfStock:
    /^(?:availability: )?(?:out of stock|sold out|currently unavailable|ausverkauft|rupture de stock|agotado)\W*$/i,
  PreOrder: /^(?:pre-?order(?: now)?|vorbestellen)$/i,
});

/** Templates contain the labels of every state, so contradictory labels give no result. */
export function findAvailability(page: SubjectPage): string | undefined {
  const lines = getLinesAfterTitle(page, BUY_BOX_LENGTH);
  const states = AVAILABILITY_LINES.filter(([, pattern]) => lines.some((line) => pattern.test(line)));
  if (states.length !== 1) return undefined;
  const [[state]] = states;
  return state === 'OutOfStock' && BUY_BUTTON.test(page.tree.text) ? undefined : state;
}

export function findRating(page: SubjectPage): Rating | undefined {
  const text = getLinesAfterTitle(page, RATING_DISTANCE).join(' ');
  const match = /(?<![\d.,/])(\d[.,]\d\d?|\d(?= out of| von)) ?(?:out of|\/|von|sur) ?(5|10)(?![\d/])/.exec(
    text,
  );
  if (!match) return undefined;
  const count = /(\d[\d,.]*)\)? (?:customer )?(?:reviews?|ratings?|bewertungen|avis)/i.exec(
    text.slice(match.index + match[0].length),
  )?.[1];
  return {
    value: Number(match[1].replace(',', '.')),
    best: Number(match[2]),
    count: count ? Number(count.replace(/\D/g, '')) : null,
  };
}

const GALLERY_NAME = /gallery|product-+(?:image|media|photo)/;
const MAX_IMAGES = 30;

/** Returns the main image, and the images that are named after the product or are in its gallery. */
export function findProductImages(page: SubjectPage): string[] {
  const { tree, regions, title, titleNode, image } = page;
  const isOfProduct = (node: VisibleElement) =>
    (title !== undefined && containsMostWords(node.element.attribute('alt')?.toLowerCase() ?? '', title)) ||
    node.findClosest((ancestor) => ancestor.hasName(GALLERY_NAME), 5) !== undefined;
  const urls = tree.nodes
    .filter(
      ({ element, start }) =>
        element.tag === 'img' && titleNode && Math.abs(start - titleNode.start) < BUY_BOX_LENGTH,
    )
    .flatMap((node) => (!regions.isPeripheral(node) && isOfProduct(node) && readPhotoUrl(node, page)) || []);
  return [...new Set(image ? [image, ...urls] : urls)].slice(0, MAX_IMAGES);
}

const SPECIFICATION_NAME = /\bspecs?\b|specification|attribute|technical|characteristic/;
const MAX_LABEL_LENGTH = 50;
const MAX_SPECIFICATION_LENGTH = 300;

/** Returns the pairs of the two-column tables, definition lists and specification lists in the main area. */
export function findSpecifications({ tree, regions, titleNode }: SubjectPage): Record<string, string> {
  const pairs = new Map<string, string>();
  for (const node of tree.nodes.slice(titleNode?.endIndex)) {
    const { tag } = node.element;
    if ((tag !== 'tr' && tag !== 'dt' && tag !== 'li') || node.textLength > MAX_SPECIFICATION_LENGTH)
      continue;
    const next = tree.nodes[node.endIndex];
    const isNamed = () =>
      node.findClosest((ancestor) => ancestor.hasName(SPECIFICATION_NAME), 4) !== undefined;
    let cells: string[] = [];
    if (tag === 'dt' && next?.element.tag === 'dd' && next.textLength <= MAX_SPECIFICATION_LENGTH)
      cells = [tree.getText(node), tree.getText(next)];
    else if (tag === 'tr') {
      const children = tree.getChildren(node);
      if (children.at(-1)?.element.tag === 'td') cells = children.map((cell) => tree.getText(cell));
    } else if (tag === 'li' && isNamed())
      cells = tree
        .getLines(node)
        .join('\n')
        .split(/:\s|\n/);
    const [label, value] = [cells[0]?.replace(/ ?:$/, ''), cells[1]];
    const isPair =
      cells.length === 2 &&
      value &&
      /\p{L}/u.test(label) &&
      label.length <= MAX_LABEL_LENGTH &&
      !label.endsWith('?');
    if (isPair && !pairs.has(label) && !regions.isPeripheral(node)) pairs.set(label, value);
  }
  return Object.fromEntries(pairs);
}
