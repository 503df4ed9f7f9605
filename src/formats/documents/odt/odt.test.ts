import { expect, test } from 'vitest';
import { convertToMarkdown, createZip } from '../../../../test/documents.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';

test('converts a formula to TeX', async () => {
  const file = {
    mimetype: MEDIA_TYPES.odt,
    'content.xml':
      '<d><office:body><text:p>Half is <draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>.</text:p></office:body></d>',
    'Object 1/content.xml':
      '<math><semantics><mfrac><mi>a</mi><mn>2</mn></mfrac><annotation>a over 2</annotation></semantics></math>',
  };
  expect(await convertToMarkdown(createZip(file, 0))).toBe('Half is $\\frac{a}{2}$.');
});
