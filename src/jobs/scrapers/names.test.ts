import { expect, test } from 'vitest';
import { FileNameAllocator, toDirectoryName, toDownloadFileName } from './names.js';

test("directory names match quickscrape's, omit credentials and fit the file system limit", () => {
  expect(toDirectoryName('https://peerj.com/articles/384')).toBe('https_peerj.com_articles_384');
  expect(toDirectoryName('http://ann:secret@a.org/b?c=*')).toBe('http_a.org_bc=');
  const [firstName, secondName] = ['1', '2'].map((suffix) =>
    toDirectoryName(`http://a.org/${'é'.repeat(300)}${suffix}`),
  );
  expect(Buffer.byteLength(firstName)).toBeLessThanOrEqual(200);
  expect(firstName).not.toBe(secondName);
});

test('a file is named after the last URL segment, with an extension added if it is missing', () => {
  expect(toDownloadFileName('http://a.org/x/my%20paper.PDF?v=1', 'text/html')).toBe('my paper.PDF');
  expect(toDownloadFileName('http://a.org/journal.0115884/', 'image/tiff')).toBe('journal.0115884.tif');
  expect(toDownloadFileName('http://a.org/100%')).toBe('100%');
});

test('names cannot escape the directory and never collide', () => {
  const names = new FileNameAllocator(['results.json']);
  const requestedNames = [
    '../../x',
    '..',
    'C:\\a\n.txt. ',
    '-rf',
    'NUL.txt',
    'Results.json',
    'a.pdf',
    'A.pdf',
    'a.pdf',
  ];
  expect(requestedNames.map((name) => names.allocate(name))).toEqual([
    '_.._x',
    'download',
    'C__a_.txt',
    'rf',
    '_NUL.txt',
    'Results-2.json',
    'a.pdf',
    'A-2.pdf',
    'a-3.pdf',
  ]);
  expect(names.allocate(`${'x'.repeat(500)}.pdf`)).toBe(`${'x'.repeat(196)}.pdf`);
});
