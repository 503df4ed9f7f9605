import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { readContent } from '../src/core/render/read.js';
import { renderContent } from '../src/core/render/render.js';
import type { ConvertOptions } from '../src/formats/documents/convert.js';
import { convertDocument } from '../src/formats/documents/convert.js';

/** Reads a model-written document that was saved with LibreOffice. */
export const readDocumentFixture = (name: string) =>
  readFileSync(new URL(`../src/formats/documents/fixtures/${name}`, import.meta.url));

export async function convertToMarkdown(
  file: Uint8Array | string,
  options?: ConvertOptions,
): Promise<string> {
  const { document } = await convertDocument(typeof file === 'string' ? strToU8(file) : file, options);
  return renderContent(readContent(document.body), 'markdown');
}

export const createZip = (parts: Record<string, string>, level: 0 | 6 = 6) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([path, text]) => [path, strToU8(text)])), { level });

/** Creates a relationships part. Each key of `targets` is both the Id and the last segment of the Type. */
export const createRelationships = (targets: Record<string, string>) =>
  `<Relationships>${Object.entries(targets)
    .map(([kind, target]) => `<Relationship Id="${kind}" Type="urn:test/${kind}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/**
 * Creates an Office file with `mainPart` at `path`. `parts` are its related parts, keyed by relationship
 * type.
 */
export function createOfficeFile(path: string, mainPart: string, parts: Record<string, string> = {}) {
  const [directory, name] = path.split('/');
  const kinds = Object.keys(parts);
  return createZip({
    '_rels/.rels': createRelationships({ officeDocument: path }),
    [path]: mainPart,
    [`${directory}/_rels/${name}.rels`]: createRelationships(
      Object.fromEntries(kinds.map((kind) => [kind, `${kind}.xml`])),
    ),
    ...Object.fromEntries(kinds.map((kind) => [`${directory}/${kind}.xml`, parts[kind]])),
  });
}

export const createDocx = (body: string, parts?: Record<string, string>) =>
  createOfficeFile('word/document.xml', `<w:document><w:body>${body}</w:body></w:document>`, parts);

/** Text with its offset from the left and the top of the page, in points. */
export type PositionedText = [
  text: string,
  x: number,
  y: number,
  size?: number,
  font?: 'Plain' | 'Bold' | 'Japanese',
];

const toTextOperators = ([text, x, y, size = 10, font = 'Plain']: PositionedText) =>
  `BT /${font} ${size} Tf ${x} ${800 - y} Td (${text}) Tj ET`;

/** Creates a PDF without embedded fonts. Each page lists its text, and graphics operators, in drawing order. */
export function createPdf(pages: (PositionedText | string)[][], matrix = '1 0 0 1'): Uint8Array {
  const defineFont = (name: string) => `<</Subtype/Type1/BaseFont/${name}/Encoding/WinAnsiEncoding>>`;
  const mincho = '/Subtype/CIDFontType0/BaseFont/Mincho/FontDescriptor<</FontName/Mincho/Flags 4>>';
  const cidSystemInfo = '/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${6 + 2 * index} 0 R`).join(' ')}]>>`,
    defineFont('Helvetica'),
    defineFont('Helvetica-Bold'),
    `<</Subtype/Type0/BaseFont/Mincho/Encoding/UniJIS-UCS2-H/DescendantFonts[<<${mincho}${cidSystemInfo}>>]>>`,
    ...pages.flatMap((page, index) => {
      const operators = page.map((item) => (typeof item === 'string' ? item : toTextOperators(item)));
      const stream = `${matrix} 0 0 cm ${operators.join('\n')}`;
      const fonts = '/Resources<</Font<</Plain 3 0 R/Bold 4 0 R/Japanese 5 0 R>>>>';
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[-800 0 800 800]${fonts}/Contents ${7 + 2 * index} 0 R>>`,
        `<</Length ${stream.length}>>stream\n${stream}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`, 'latin1');
}
